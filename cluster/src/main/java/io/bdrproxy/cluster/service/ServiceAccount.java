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

    private final BackendSettings settings;
    private final DataSource dataSource = new Following();
    private @Nullable InetSocketAddress server;
    private volatile @Nullable HikariDataSource pool;

    public ServiceAccount(BackendSettings settings) {
        this.settings = settings;
    }

    /** Its connections are as {@link ServiceLogin} prepares them. */
    public DataSource dataSource() {
        return dataSource;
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
            long start = System.nanoTime();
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
            } while (System.nanoTime() - start < WAIT.toNanos()
                    && !Thread.currentThread().isInterrupted());
            throw failure;
        }
    }
}
