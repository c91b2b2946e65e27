package io.bdrproxy.it.harness;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** An application on HikariCP with server-side prepared statements: four writers on each JDBC driver. */
public final class Writers implements AutoCloseable {
    public static final int COUNT = 8;
    private static final int MOST_ROUNDS = 100_000;

    public final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
    public final Queue<SQLException> errors = new ConcurrentLinkedQueue<>();
    public final AtomicLong longestWaitNanos = new AtomicLong();

    private final List<HikariDataSource> pools = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final int rowsPerTransaction;
    private volatile boolean stopped;

    /** With one row to a transaction, they write in autocommit. */
    public Writers(Login login, int rowsPerTransaction) {
        this.rowsPerTransaction = rowsPerTransaction;
        for (Driver driver : Driver.values()) {
            var config = new HikariConfig();
            config.setJdbcUrl(login.url(driver, "useServerPrepStmts=true", "cachePrepStmts=true"));
            config.setUsername(login.user());
            config.setPassword(login.password());
            config.setMaximumPoolSize(COUNT / 2);
            var pool = new HikariDataSource(config);
            pools.add(pool);
            for (int i = 0; i < COUNT / 2; i++) {
                String name = driver + "-" + i;
                threads.add(Thread.ofPlatform().start(() -> write(pool, name)));
            }
        }
    }

    private void write(HikariDataSource pool, String name) {
        for (int round = 0; !stopped && round < MOST_ROUNDS; round++) {
            long start = System.nanoTime();
            try (Connection connection = pool.getConnection();
                    PreparedStatement insert = connection.prepareStatement("INSERT INTO t (tag) VALUES (?)")) {
                connection.setAutoCommit(rowsPerTransaction == 1);
                List<String> tags = new ArrayList<>();
                for (int row = 0; row < rowsPerTransaction; row++) {
                    tags.add(name + "/" + round + "/" + row);
                    insert.setString(1, tags.getLast());
                    insert.executeUpdate();
                }
                if (rowsPerTransaction > 1) {
                    connection.commit();
                }
                acknowledged.addAll(tags);
            } catch (SQLException e) {
                errors.add(e);
            }
            longestWaitNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
            // A pace that one replica thread on a small machine can follow.
            LockSupport.parkNanos(10_000_000);
        }
    }

    public void awaitProgress() {
        int before = acknowledged.size();
        await().until(() -> acknowledged.size() > before + 200);
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
        pools.forEach(HikariDataSource::close);
    }
}
