package io.bdrproxy.cluster.service;

import io.bdrproxy.policy.lex.ServerVersion;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** JDBC's ceremony, written once. */
public final class Queries {
    /** Turns the current row into a value. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Queries() {}

    public static <T> List<T> list(Connection connection, String sql, RowReader<T> reader, Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(reader.read(rows));
                }
                return values;
            }
        }
    }

    /** Returns the number of rows found. */
    public static int update(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    /** Returns the new row's AUTO_INCREMENT value. */
    public static long insert(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
            bind(statement, parameters);
            statement.executeUpdate();
            try (ResultSet keys = statement.getGeneratedKeys()) {
                keys.next();
                return keys.getLong(1);
            }
        }
    }

    /** From the greeting, so it costs no query. */
    public static ServerVersion version(Connection connection) throws SQLException {
        return ServerVersion.parse(connection.getMetaData().getDatabaseProductVersion());
    }

    /** Whether the server refused a write because it is read-only. */
    public static boolean isReadOnly(SQLException failure) {
        int code = failure.getErrorCode();
        return code == 1290 || code == 1836 || code == 1792 || code == 1874;
    }

    public static boolean isCausedBy(Throwable failure, Class<? extends Throwable> kind) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }

    public static boolean isLockWaitTimeout(SQLException failure) {
        return failure.getErrorCode() == 1205;
    }

    /** The server's or the network's own words, without the pool's wrapping and the driver's prefix. */
    public static String describe(SQLException failure) {
        Throwable cause = failure.getCause() instanceof SQLException wrapped ? wrapped : failure;
        return String.valueOf(cause.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", "");
    }

    /** For those who have not logged in, since the server's own words name the account. */
    public static String describeToAnyone(SQLException failure) {
        return failure.getErrorCode() > 0 ? "error " + failure.getErrorCode() : describe(failure);
    }

    private static void bind(PreparedStatement statement, Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
    }
}
