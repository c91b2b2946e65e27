package io.bdrproxy.plugin;

import java.sql.Connection;
import java.sql.SQLException;

/** The server that the link writes to. */
@FunctionalInterface
public interface TargetDatabase {
    /** A new, read-only connection of the service account, in UTC and utf8mb4. It is closed when the hook returns. */
    Connection connect() throws SQLException;
}
