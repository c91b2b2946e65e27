package io.bdrproxy.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Sends SQL as it is written, without JDBC's escapes, and reads results as text. NULL is {@code null}. */
public final class Queries {
    private Queries() {}

    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = verbatim(connection)) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public static List<List<String>> rows(Connection connection, String query) throws SQLException {
        try (Statement statement = verbatim(connection)) {
            assertThat(statement.execute(query)).as("%s gives rows", query).isTrue();
            return rows(statement.getResultSet());
        }
    }

    public static List<List<String>> rows(ResultSet result) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
            }
            rows.add(row);
        }
        return rows;
    }

    /** The first column of every row. */
    public static List<String> column(Connection connection, String query) throws SQLException {
        return rows(connection, query).stream().map(List::getFirst).toList();
    }

    /** The first column of the only row. */
    public static String value(Connection connection, String query) throws SQLException {
        List<String> values = column(connection, query);
        assertThat(values).as("the rows of %s", query).hasSize(1);
        return values.getFirst();
    }

    /** The error with which a statement fails; an assertion error if it does not. */
    public static SQLException failure(Connection connection, String statement) {
        try {
            execute(connection, statement);
        } catch (SQLException e) {
            return e;
        }
        throw new AssertionError("expected an error from: " + statement);
    }

    private static Statement verbatim(Connection connection) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }
}
