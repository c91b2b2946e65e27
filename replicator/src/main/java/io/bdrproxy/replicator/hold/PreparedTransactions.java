package io.bdrproxy.replicator.hold;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Waiting;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * On MariaDB, a prepared XA transaction that has lost its connection does not keep a trigger from being created, so it
 * could commit behind a fence. Nothing tells which tables it has written.
 */
final class PreparedTransactions {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final int MOST_POLLS = 100;

    private PreparedTransactions() {}

    /** Waits a moment for those that are prepared now. Returns whether all have ended. */
    static boolean awaitEnd(Connection connection) throws SQLException {
        if (!Queries.version(connection).mariaDb()) {
            return true;
        }
        Set<String> left = prepared(connection);
        for (int polls = 0; !left.isEmpty() && polls < MOST_POLLS; polls++) {
            Waiting.pause(POLL);
            left.retainAll(prepared(connection));
        }
        return left.isEmpty();
    }

    private static Set<String> prepared(Connection connection) throws SQLException {
        return new HashSet<>(Queries.list(connection, "XA RECOVER FORMAT = 'SQL'", row -> row.getString("data")));
    }
}
