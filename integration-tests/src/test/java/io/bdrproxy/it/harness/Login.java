package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.cluster.service.Address;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** Where to connect, and as whom: to a server or to a proxy. {@code schema} may be empty. */
public record Login(String host, int port, String user, String password, String schema) {
    static Login root(Address server, String password) {
        return new Login(server.host(), server.port(), "root", password, "");
    }

    public Login as(String otherUser, String otherPassword) {
        return new Login(host, port, otherUser, otherPassword, schema);
    }

    public Login in(String otherSchema) {
        return new Login(host, port, user, password, otherSchema);
    }

    /** The same account and schema, through a proxy. */
    public Login through(Proxy proxy) {
        return new Login(Loopback.HOST, proxy.port(), user, password, schema);
    }

    /** Options are such as {@code useServerPrepStmts=true}. The URL holds neither user nor password. */
    public String url(Driver driver, String... options) {
        StringBuilder url = new StringBuilder(driver.scheme() + host + ":" + port + "/" + schema)
                .append("?allowPublicKeyRetrieval=true&connectTimeout=30000&socketTimeout=120000");
        for (String option : options) {
            url.append('&').append(option);
        }
        return url.toString();
    }

    public Connection connect(Driver driver, String... options) throws SQLException {
        return DriverManager.getConnection(url(driver, options), user, password);
    }

    /** A plain connection by MariaDB Connector/J, which suits both kinds of server. */
    public Connection connect() throws SQLException {
        return connect(Driver.MARIADB);
    }

    /** {@link Queries#execute} on a connection of its own. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect()) {
            Queries.execute(connection, statements);
        }
    }

    /** {@link Queries#rows} on a connection of its own. */
    public List<List<String>> rows(String query) throws SQLException {
        try (Connection connection = connect()) {
            return Queries.rows(connection, query);
        }
    }

    /** {@link Queries#value} on a connection of its own. */
    public String value(String query) throws SQLException {
        try (Connection connection = connect()) {
            return Queries.value(connection, query);
        }
    }
}
