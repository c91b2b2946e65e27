package io.bdrproxy.cluster.service;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells a connection that has gone silent from a statement that takes long, which no time limit can. While a reply is
 * overdue, it asks the server on another connection what the session is doing.
 */
final class Lifeline {
    static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration OVERDUE = Duration.ofSeconds(3);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    /** The client's port tells the session from one that has its id on a restarted server, or on another. */
    private static final String SESSION = "FROM information_schema.processlist WHERE id = ? AND host = ?";

    private static final String IS_STALLED = "SELECT time >= 2 AND (command = 'Sleep' OR state IN ('Sending to client',"
            + " 'Writing to net', 'Receiving from client', 'Reading from net')) " + SESSION;

    private final TimedSocket socket;
    private final ServiceLogin login;
    private final long id;
    private final String host;

    private Lifeline(TimedSocket socket, ServiceLogin login, long id, String host) {
        this.socket = socket;
        this.login = login;
        this.id = id;
        this.host = host;
    }

    /** Takes the place of the connection's time limit, until its socket is closed. */
    static void attach(Connection connection, TimedSocket socket, ServiceLogin login) throws SQLException {
        List<Lifeline> own = Queries.list(
                connection,
                "SELECT id, host FROM information_schema.processlist WHERE id = CONNECTION_ID()",
                row -> new Lifeline(socket, login, row.getLong(1), row.getString(2)));
        for (Lifeline lifeline : own) {
            connection.setNetworkTimeout(Runnable::run, 0);
            Thread.ofVirtual().name("lifeline").start(lifeline::watch);
        }
    }

    private void watch() {
        while (!socket.isClosed()) {
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            if (socket.blockedFor().compareTo(OVERDUE) >= 0) {
                look();
            }
        }
    }

    private void look() {
        long started = System.nanoTime();
        try (Connection other = login.getConnection()) {
            boolean stalled = isStalled(other);
            if (stalled) {
                // The reply may have been on its way.
                LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            }
            if (stalled && isBlockedSince(started)) {
                socket.cut("the connection has gone silent");
                // Its locks would be held until the server noticed for itself.
                if (!Queries.list(other, "SELECT 1 " + SESSION, row -> true, id, host)
                        .isEmpty()) {
                    Queries.update(other, "KILL " + id);
                }
            }
        } catch (SQLException failure) {
            // A server that refuses, as with too many connections, is still there.
            if (failure.getErrorCode() <= 0 && isUnanswered(failure) && isBlockedSince(started)) {
                socket.cut("the server has stopped answering");
            }
        }
    }

    /** A session that is gone counts too. */
    private boolean isStalled(Connection other) throws SQLException {
        return !Queries.list(other, IS_STALLED, row -> row.getBoolean(1), id, host)
                .contains(false);
    }

    private static boolean isUnanswered(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("08");
    }

    private boolean isBlockedSince(long time) {
        return socket.blockedFor().toNanos() >= System.nanoTime() - time;
    }
}
