package io.bdrproxy.replicator.plugin;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.plugin.TargetDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The connections that one call of a hook has opened. */
final class LentConnections implements TargetDatabase, AutoCloseable {
    private final ServiceLogin login;
    private final Duration timeout;
    private final List<Connection> open = new CopyOnWriteArrayList<>();

    LentConnections(ServiceLogin login, Duration timeout) {
        this.timeout = timeout;
        this.login = login;
    }

    /** A write of its own would be taken for this site's, and be sent to the others. */
    @Override
    public Connection connect() throws SQLException {
        Thread self = Thread.currentThread();
        ClassLoader plugins = self.getContextClassLoader();
        // The driver finds its login methods through this loader.
        self.setContextClassLoader(LentConnections.class.getClassLoader());
        try {
            Connection connection = login.getConnection();
            open.add(connection);
            Queries.update(connection, "SET SESSION TRANSACTION READ ONLY");
            // No interrupt ends a read from a socket.
            connection.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis()));
            return connection;
        } finally {
            self.setContextClassLoader(plugins);
        }
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : open) {
            connection.close();
        }
    }
}
