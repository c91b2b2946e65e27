package io.bdrproxy.replicator.hold;

import io.bdrproxy.cluster.coordinate.Coordination;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Asks the link's source for its coordinated statement. It is dialled only while there is one. */
final class Primary implements AutoCloseable {
    private final String site;
    private final AtomicReference<@Nullable ServiceLogin> login = new AtomicReference<>();
    private @Nullable Connection connection;
    private @Nullable ServiceLogin dialled;

    Primary(String site) {
        this.site = site;
    }

    void follow(ServiceLogin next) {
        login.set(next);
    }

    /** Empty also if it cannot be reached, which the link itself reports. */
    Optional<Coordination> latest() {
        ServiceLogin source = login.get();
        try {
            if (source != null && (connection == null || !source.equals(dialled))) {
                close();
                connection = source.getConnection();
                dialled = source;
            }
            return connection == null ? Optional.empty() : Coordination.read(connection, site);
        } catch (SQLException unreachable) {
            close();
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException alreadyBroken) {
            // The socket is closed either way.
        }
        connection = null;
    }
}
