package io.bdrproxy.cluster.service;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import javax.sql.DataSource;

/** The pool of the service account's connections. It dials only when asked, so it starts before the database does. */
public final class ServiceAccount implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 8;
    private static final Duration WAIT = Duration.ofSeconds(5);
    private static final Duration IDLE = Duration.ofSeconds(10);

    private final Pool pool;

    public ServiceAccount(BackendSettings settings) {
        var config = new HikariConfig();
        config.setPoolName("service");
        config.setDataSource(new ServiceLogin(settings));
        config.setMaximumPoolSize(MAX_CONNECTIONS);
        // Regular use keeps one connection alive. A minimum of one would add a spare whenever that one is busy.
        config.setMinimumIdle(0);
        config.setIdleTimeout(IDLE.toMillis());
        config.setConnectionTimeout(WAIT.toMillis());
        config.setValidationTimeout(Duration.ofSeconds(2).toMillis());
        config.setInitializationFailTimeout(-1);
        this.pool = new Pool(config);
    }

    /** Its connections are as {@link ServiceLogin} prepares them. */
    public DataSource dataSource() {
        return pool;
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Reports why the login failed, where the library reports only that the wait ran out. */
    private static final class Pool extends HikariDataSource {
        Pool(HikariConfig config) {
            super(config);
        }

        @Override
        public Connection getConnection() throws SQLException {
            try {
                return super.getConnection();
            } catch (SQLTransientConnectionException timeout) {
                if (timeout.getCause() instanceof SQLException cause) {
                    throw new SQLException(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause);
                }
                throw timeout;
            }
        }
    }
}
