package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;

/** One of the server's named locks, held by a connection. It ends with the connection, so no crash leaves one behind. */
public final class NamedLock implements AutoCloseable {
    private final Connection connection;
    private final String name;
    private boolean held;

    public NamedLock(Connection connection, String name) {
        this.connection = connection;
        this.name = name;
    }

    /** Does not wait. Returns whether the connection has it. */
    public boolean take() throws SQLException {
        held = held
                || Queries.list(connection, "SELECT GET_LOCK(?, 0)", row -> row.getBoolean(1), name)
                        .getFirst();
        return held;
    }

    @Override
    public void close() throws SQLException {
        if (held) {
            held = false;
            Queries.update(connection, "DO RELEASE_LOCK(?)", name);
        }
    }
}
