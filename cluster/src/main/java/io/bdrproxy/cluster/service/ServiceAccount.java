package io.bdrproxy.cluster.service;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The pool of the service account's connections, to whichever server is in use. It dials only when asked, so it starts
 * before the database does.
 */
public final class ServiceAccount implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 8;
    private static final Duration WAIT = Duration.ofSeconds(5);
    private static final Duration IDLE = Duration.ofSeconds(10);

    /** The wait is cut into the shortest slices that the library allows, so that none outlasts a change of server. */
    private static final Duration SLICE = Duration.ofMillis(250);

    private static final Duration POLL = Duration.ofMillis(10);

    /** As long as a look at the server may take. */
    private static final Duration WATCH_WAIT = Duration.ofSeconds(2);

    private final BackendSettings settings;
    private final DataSource dataSource = new Following();
    private volatile @Nullable InetSocketAddress server;
    private volatile @Nullable HikariDataSource pool;

    public ServiceAccount(BackendSettings settings) {
        this.settings = settings;
    }

    /** Its connections are as {@link ServiceLogin} prepares them. */
    public DataSource dataSource() {
        return dataSource;
    }

    /** Something to do on a connection, which it leaves as it found it. It may be run twice. */
    @FunctionalInterface
    public interface Routine<T> {
        T run(Connection connection) throws SQLException;
    }

    /** Runs frequent, brief work: on the connection that watches the server if there is one, so that the pool can empty. */
    public <T> T routine(Routine<T> work) throws SQLException {
        long start = System.nanoTime();
        InetSocketAddress present = server;
        while (present == null && mayWait(start)) {
            LockSupport.parkNanos(POLL.toNanos());
            present = server;
        }
        WatchConnection watch = present == null ? null : WatchConnection.of(settings, present);
        Connection borrowed = watch == null ? null : watch.take(WATCH_WAIT);
        if (watch != null && borrowed != null) {
            try {
                return work.run(borrowed);
            } catch (SQLException failure) {
                if (failure.getErrorCode() > 0 && borrowed.isValid(1)) {
                    throw failure;
                }
                // It has a watcher's short time limit, and the pool knows how to wait out a change of server.
                WatchConnection.discard(borrowed);
            } finally {
                if (!borrowed.isClosed()) {
                    watch.giveBack(borrowed);
                }
            }
        }
        try (Connection connection = connect(start)) {
            return work.run(connection);
        }
    }

    private static boolean mayWait(long start) {
        return System.nanoTime() - start < WAIT.toNanos()
                && !Thread.currentThread().isInterrupted();
    }

    /** Drops every connection to another server, lent ones too. With no server, callers wait a while for one. */
    public synchronized void use(@Nullable InetSocketAddress next) {
        if (Objects.equals(next, server)) {
            return;
        }
        HikariDataSource old = pool;
        server = next;
        pool = next == null ? null : newPool(next);
        if (old != null) {
            // Closing waits for a dial that is under way, and the server may be gone.
            Thread.startVirtualThread(old::close);
        }
    }

    private HikariDataSource newPool(InetSocketAddress address) {
        var config = new HikariConfig();
        config.setPoolName("service");
        config.setDataSource(new ServiceLogin(settings, address));
        config.setMaximumPoolSize(MAX_CONNECTIONS);
        // Regular use keeps one connection alive. A minimum of one would add a spare whenever that one is busy.
        config.setMinimumIdle(0);
        config.setIdleTimeout(IDLE.toMillis());
        config.setConnectionTimeout(SLICE.toMillis());
        config.setValidationTimeout(Duration.ofSeconds(2).toMillis());
        config.setInitializationFailTimeout(-1);
        return new HikariDataSource(config);
    }

    @Override
    public synchronized void close() {
        HikariDataSource last = pool;
        if (last != null) {
            last.close();
        }
    }

    private final class Following extends ServiceDataSource {
        @Override
        public Connection getConnection() throws SQLException {
            return connect(System.nanoTime());
        }
    }

    private Connection connect(long start) throws SQLException {
        SQLException failure;
        do {
            HikariDataSource present = pool;
            if (present == null) {
                failure = new SQLException("no server is in use at the moment", "08001");
                LockSupport.parkNanos(POLL.toNanos());
                continue;
            }
            try {
                return present.getConnection();
            } catch (SQLTransientConnectionException timeout) {
                // The library says only that the wait ran out; its cause says why the login failed.
                failure = timeout.getCause() instanceof SQLException cause
                        ? new SQLException(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause)
                        : new SQLException("no connection came free within " + WAIT.toSeconds() + " s", "08001");
            } catch (SQLException closed) {
                if (present.equals(pool)) {
                    throw closed;
                }
                failure = closed;
            }
        } while (mayWait(start));
        throw failure;
    }
}
