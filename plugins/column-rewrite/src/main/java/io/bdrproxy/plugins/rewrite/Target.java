package io.bdrproxy.plugins.rewrite;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads the target. */
final class Target {
    private final Connection connection;
    private final boolean mariaDb;
    private final boolean escapes;

    /** Literals from a statement are then read as the source read them. */
    Target(Connection connection, String sourceMode) throws SQLException {
        this.connection = connection;
        mariaDb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
        escapes = !sourceMode.contains("NO_BACKSLASH_ESCAPES");
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET SESSION sql_mode = '" + (escapes ? "" : "NO_BACKSLASH_ESCAPES")
                    + "', sql_quote_show_create = 1");
        }
    }

    boolean isMariaDb() {
        return mariaDb;
    }

    /** Whether the replacement's DDL will read a backslash as SHOW CREATE TABLE means it. */
    boolean escapes() {
        return escapes;
    }

    /** NULL comes as the empty string. */
    List<List<String>> rows(String query, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            try (ResultSet result = statement.executeQuery()) {
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(Objects.toString(result.getString(i), ""));
                    }
                    rows.add(row);
                }
                return rows;
            }
        }
    }

    List<String> column(String query, String... parameters) throws SQLException {
        return rows(query, parameters).stream().map(List::getFirst).toList();
    }
}
