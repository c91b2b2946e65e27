package io.bdrproxy.it.harness;

/** The two JDBC drivers. */
public enum Driver {
    /** MySQL Connector/J, which by default uses TLS if it is offered. */
    MYSQL("jdbc:mysql://"),
    /** MariaDB Connector/J, which by default uses no TLS. */
    MARIADB("jdbc:mariadb://");

    private final String scheme;

    Driver(String scheme) {
        this.scheme = scheme;
    }

    String scheme() {
        return scheme;
    }

    /** The URL option that insists on TLS, unverified, or on none. */
    public String tls(boolean on) {
        return switch (this) {
            case MYSQL -> on ? "sslMode=REQUIRED" : "sslMode=DISABLED";
            case MARIADB -> on ? "sslMode=trust" : "sslMode=disable";
        };
    }
}
