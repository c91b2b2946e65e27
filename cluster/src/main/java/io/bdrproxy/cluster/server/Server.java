package io.bdrproxy.cluster.server;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.lex.ServerVersion;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** A server's settings as they were when this was built, and a way to ask it more. */
public final class Server {
    /** An expression for whether the server is read-only. From MariaDB 12, {@code read_only} is a word. */
    public static final String READ_ONLY =
            "(CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR @@global.innodb_read_only)";

    private final Connection connection;
    private final Map<String, String> variables;
    private final Map<String, String> status;

    public Server(Connection connection) throws SQLException {
        this.connection = connection;
        this.variables = pairs("SHOW GLOBAL VARIABLES");
        this.status = pairs("SHOW STATUS");
    }

    /** A global variable, or the empty string if this server has no such one. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    public boolean isOn(String variable) {
        return !List.of("", "OFF").contains(variable(variable));
    }

    /** Whether it was, when this was built. */
    public boolean isReadOnly() {
        return isOn("read_only") || isOn("innodb_read_only");
    }

    public String status(String name) {
        return status.getOrDefault(name.toLowerCase(Locale.ROOT), "");
    }

    /** What stands for this server in GTIDs and in its replicas' status. */
    public String identity() {
        return variable(isMariaDb() ? "server_id" : "server_uuid");
    }

    public ServerVersion version() {
        return ServerVersion.parse(variable("version"));
    }

    public boolean isMariaDb() {
        return version().mariaDb();
    }

    public Connection connection() {
        return connection;
    }

    public List<Row> query(String sql) throws SQLException {
        return Queries.list(connection, sql, Server::row);
    }

    /** The first column of a query. */
    public List<String> column(String sql) throws SQLException {
        return Queries.list(connection, sql, row -> row.getString(1));
    }

    public static Row row(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        Map<String, String> values = new HashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            values.put(
                    columns.getColumnLabel(i).toLowerCase(Locale.ROOT),
                    Objects.requireNonNullElse(result.getString(i), ""));
        }
        return new Row(values);
    }

    private Map<String, String> pairs(String sql) throws SQLException {
        Map<String, String> pairs = new HashMap<>();
        query(sql).forEach(row -> pairs.put(row.get("variable_name").toLowerCase(Locale.ROOT), row.get("value")));
        return pairs;
    }

    /** Values by their column's name in lower case. NULL is the empty string. */
    public record Row(Map<String, String> values) {
        public String get(String column) {
            return values.getOrDefault(column, "");
        }
    }
}
