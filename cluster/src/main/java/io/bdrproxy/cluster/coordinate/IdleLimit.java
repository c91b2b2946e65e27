package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;

/** While it is open, the server ends the connection, and frees its locks, if the process freezes or is cut off. */
final class IdleLimit implements AutoCloseable {
    private static final int SECONDS = 10;

    private final Connection connection;

    IdleLimit(Connection connection) throws SQLException {
        this.connection = connection;
        Queries.update(connection, "SET @bdr_wait_timeout = @@wait_timeout, SESSION wait_timeout = " + SECONDS);
    }

    @Override
    public void close() throws SQLException {
        Queries.update(connection, "SET SESSION wait_timeout = @bdr_wait_timeout");
    }
}
