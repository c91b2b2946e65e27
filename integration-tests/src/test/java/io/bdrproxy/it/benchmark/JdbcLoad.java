package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One client of MySQL Connector/J, which repeats an INSERT into a table that keeps nothing. */
record JdbcLoad(String name, String option, Execution execution) implements Load {
    private static final String ON_SERVER = "useServerPrepStmts=true";
    private static final String REWRITTEN = "rewriteBatchedStatements=true";

    /** Binds and runs a statement that takes a number and a value. */
    interface Execution {
        void run(PreparedStatement insert) throws SQLException;
    }

    static List<Load> parameters() {
        return List.of(
                parameter("a value of 10 KB", 10 << 10, false),
                parameter("a value of 4 MB", 4 << 20, false),
                parameter("a stream of 20 MB", 20 << 20, true));
    }

    static List<Load> batches() {
        return List.of(
                batch("100 rows, prepared on the server", ON_SERVER, 100),
                batch("100 rows, rewritten to one statement", REWRITTEN, 100),
                batch("10,000 rows, rewritten to one statement", REWRITTEN, 10_000));
    }

    private static Load parameter(String name, int size, boolean streamed) {
        byte[] value = new byte[size];
        new Random(size).nextBytes(value);
        return new JdbcLoad(name, ON_SERVER, insert -> {
            insert.setInt(1, 1);
            if (streamed) {
                insert.setBinaryStream(2, new ByteArrayInputStream(value));
            } else {
                insert.setBytes(2, value);
            }
            insert.executeUpdate();
        });
    }

    private static Load batch(String name, String option, int rows) {
        return new JdbcLoad(name, option, insert -> {
            for (int id = 0; id < rows; id++) {
                insert.setInt(1, id);
                insert.setString(
                        2,
                        "Write to customer_" + id + "@shop.example; she's waiting for the order that left on Monday.");
                insert.addBatch();
            }
            insert.executeBatch();
        });
    }

    @Override
    public Clients start(Login login, Path directory) throws SQLException {
        Connection connection = login.connect(Driver.MYSQL, Driver.MYSQL.tls(false), option);
        Queries.execute(connection, "SET sql_log_bin = 0");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO sink VALUES (?, ?)");
        // The driver is slow the first time, which would leave a sample empty.
        execution.run(insert);
        var stopped = new AtomicBoolean();
        CompletableFuture<Void> client = CompletableFuture.runAsync(
                () -> {
                    try (connection) {
                        while (!stopped.get()) {
                            execution.run(insert);
                        }
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                },
                Thread.ofPlatform().daemon()::start);
        return () -> {
            stopped.set(true);
            client.join();
        };
    }
}
