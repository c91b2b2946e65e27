package io.bdrproxy.admin.sandbox;

/** The two families of server. MySQL is 8.4 unless the system property {@code bdr.mysql} says 8.0 or 9. */
public enum ServerKind {
    MYSQL,
    MARIADB;

    Distribution distribution() {
        return switch (this) {
            case MYSQL -> new MySql(System.getProperty("bdr.mysql", "8.4"));
            case MARIADB -> new MariaDb();
        };
    }

    @Override
    public String toString() {
        return distribution().name();
    }
}
