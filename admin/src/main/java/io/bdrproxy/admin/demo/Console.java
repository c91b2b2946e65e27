package io.bdrproxy.admin.demo;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.text.WordUtils;

/** A session at one site, which prints each statement and the proxy's real answer. */
final class Console implements AutoCloseable {
    private static final int REFUSED = 8263;
    private static final Duration ARRIVAL_LIMIT = Duration.ofMinutes(1);

    private final String site;
    private final Connection connection;
    private final Consumer<String> out;

    Console(DemoSite site, Consumer<String> out) throws SQLException {
        String url = "jdbc:mariadb://" + site.proxy() + "/" + DemoSite.SCHEMA + "?sslMode=trust";
        this.site = site.name();
        this.connection = DriverManager.getConnection(url, DemoSite.USER, site.password());
        this.out = out;
    }

    void run(String sql) throws SQLException {
        prompt(sql);
        try {
            Queries.update(connection, sql);
        } catch (SQLException e) {
            if (e.getErrorCode() != REFUSED) {
                throw e;
            }
            String error = "ERROR " + e.getErrorCode() + " (" + e.getSQLState() + "): " + Queries.describe(e);
            out.accept("  " + WordUtils.wrap(error, 100, "\n  ", false));
        }
    }

    /** The names of the columns, then the rows. */
    List<List<String>> query(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int columns = result.getMetaData().getColumnCount();
            List<List<String>> table = new ArrayList<>(List.of(new ArrayList<>()));
            for (int column = 1; column <= columns; column++) {
                table.getFirst().add(result.getMetaData().getColumnLabel(column));
            }
            while (result.next()) {
                table.add(new ArrayList<>());
                for (int column = 1; column <= columns; column++) {
                    table.getLast().add(Objects.requireNonNullElse(result.getString(column), "NULL"));
                }
            }
            return table;
        }
    }

    /** Waits until the query has a row. */
    void awaitRow(String sql) throws SQLException, InterruptedException {
        awaitResult(sql, rows -> rows.size() > 1);
    }

    /** Waits until the names of the columns and the rows pass the test. */
    void awaitResult(String sql, Predicate<List<List<String>>> test) throws SQLException, InterruptedException {
        await(() -> test.test(query(sql)), sql);
    }

    /** Waits until the query gives the same here as at the other site. */
    void awaitSame(String sql, Console other) throws SQLException, InterruptedException {
        await(() -> query(sql).equals(other.query(sql)), "ADMIN SHOW BDR LINKS");
    }

    private interface Condition {
        boolean holds() throws SQLException;
    }

    private void await(Condition condition, String evidence) throws SQLException, InterruptedException {
        long deadline = System.nanoTime() + ARRIVAL_LIMIT.toNanos();
        while (!condition.holds()) {
            if (System.nanoTime() - deadline > 0) {
                throw new SQLException("a change did not reach " + site + ": " + query(evidence));
            }
            Thread.sleep(25);
        }
    }

    /** Prints the result, up to so many columns. */
    void show(String sql, int columns) throws SQLException {
        prompt(sql);
        List<List<String>> table = query(sql);
        for (List<String> row : table) {
            var line = new StringBuilder("    ");
            for (int i = 0; i < Math.min(columns, row.size()); i++) {
                int column = i;
                int width = table.stream()
                        .mapToInt(other -> other.get(column).length())
                        .max()
                        .orElse(0);
                line.append(row.get(i)).repeat(' ', width - row.get(i).length() + 2);
            }
            out.accept(line.toString().stripTrailing());
        }
    }

    void show(String sql) throws SQLException {
        show(sql, Integer.MAX_VALUE);
    }

    private void prompt(String sql) {
        out.accept("  " + site + "> " + sql + ";");
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
