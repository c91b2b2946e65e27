package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * The sessions that could write to a read-only server. MariaDB has them, since it has no {@code super_read_only}. A fence
 * closes them, and the proxies let no such account in again.
 */
final class ExemptSessions {
    private static final long LONGEST_BLOCK = Duration.ofSeconds(5).toNanos();
    /** Meanwhile the server does not acknowledge the new master's commits. */
    private static final Duration TIME_TO_MOVE = Duration.ofMillis(500);

    private final String serviceUser;
    private boolean blocked;
    private long blockedAt;

    ExemptSessions(String serviceUser) {
        this.serviceUser = serviceUser;
    }

    /** Makes their writes wait, so that a proxy can still ask for their state as it moves them. They are cut later. */
    void block(Connection server) throws SQLException {
        if (Flavor.of(server) == Flavor.MARIADB) {
            blocked = true;
            blockedAt = System.nanoTime();
            try {
                Queries.update(server, "SET STATEMENT lock_wait_timeout = 1 FOR FLUSH TABLES WITH READ LOCK");
            } catch (SQLException stillWriting) {
                cut(server);
            }
        }
    }

    /** There is a new master, so those that are blocked have a moment to move. */
    void release(Connection server) throws SQLException {
        if (blocked) {
            Predicate<String> moving = Sessions.exempt(server).and(user -> !user.equals(serviceUser));
            Sessions.awaitGone(server, moving, TIME_TO_MOVE);
            cut(server);
        }
    }

    void expire(Connection server) throws SQLException {
        if (blocked && System.nanoTime() - blockedAt > LONGEST_BLOCK) {
            cut(server);
        }
    }

    void cut(Connection server) throws SQLException {
        if (Flavor.of(server) == Flavor.MARIADB) {
            blocked = false;
            try {
                Sessions.cut(server, Sessions.exempt(server), 0);
            } finally {
                Queries.update(server, "UNLOCK TABLES");
            }
        }
    }
}
