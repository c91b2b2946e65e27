package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** The sessions on a server, as a fence needs to know them. */
public final class Sessions {
    private static final int NO_SUCH_THREAD = 1094;

    private static final long POLL = Duration.ofMillis(20).toNanos();

    /** A role may hold the right, and any session of its grantee may have set it. */
    private static final String EXEMPT = """
            SELECT SUBSTRING(GRANTEE, 2, CHAR_LENGTH(GRANTEE) - CHAR_LENGTH(SUBSTRING_INDEX(GRANTEE, '''@''', -1)) - 4)
            FROM information_schema.USER_PRIVILEGES WHERE PRIVILEGE_TYPE IN ('SUPER', 'READ_ONLY ADMIN')""";

    private record Session(long id, String user) {}

    private Sessions() {}

    /** Tells the master's agent that this process still uses the server: it is the session's default schema. */
    public static void announceProxy(Connection server) throws SQLException {
        if (!SiteSchema.NAME.equals(server.getCatalog())) {
            server.setCatalog(SiteSchema.NAME);
        }
    }

    static int proxies(Connection server) throws SQLException {
        return Queries.list(
                        server,
                        "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = ?",
                        row -> row.getInt(1),
                        SiteSchema.NAME)
                .getFirst();
    }

    /** Whether an account of this name could write although the server is fenced. Only on MariaDB can any. */
    public static Predicate<String> exempt(Connection server) throws SQLException {
        if (Flavor.of(server) == Flavor.MYSQL) {
            return user -> false;
        }
        Set<String> names = new HashSet<>(Queries.list(server, EXEMPT, row -> row.getString(1)));
        var grants = Queries.list(
                server,
                "SELECT User, Role FROM mysql.roles_mapping",
                row -> Map.entry(row.getString(1), row.getString(2)));
        for (boolean grown = true; grown; ) {
            grown = false;
            for (Map.Entry<String, String> grant : grants) {
                grown |= names.contains(grant.getValue()) && names.add(grant.getKey());
            }
        }
        return user -> names.contains(user) || names.contains("PUBLIC") || names.contains("");
    }

    /** Gives the sessions of these accounts a moment to move to the new master. */
    static void awaitGone(Connection server, Predicate<String> users, Duration limit) throws SQLException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < limit.toNanos()
                && list(server, 0).stream().map(Session::user).anyMatch(users)) {
            LockSupport.parkNanos(POLL);
        }
    }

    static boolean waitsForLock(Connection server, long id) throws SQLException {
        return !Queries.list(
                        server,
                        "SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = ? AND STATE LIKE 'Waiting for % lock'",
                        row -> true,
                        id)
                .isEmpty();
    }

    /** The server's own threads whose state has these words. */
    static List<Long> systemThreads(Connection server, String state) throws SQLException {
        return Queries.list(
                server,
                "SELECT ID FROM information_schema.PROCESSLIST WHERE USER = 'system user' AND INSTR(STATE, ?)",
                row -> row.getLong(1),
                state);
    }

    static long id(Connection connection) throws SQLException {
        return Queries.list(connection, "SELECT CONNECTION_ID()", row -> row.getLong(1))
                .getFirst();
    }

    private static List<Session> list(Connection server, long spared) throws SQLException {
        return Queries.list(server, """
                SELECT ID, USER FROM information_schema.PROCESSLIST
                WHERE ID NOT IN (CONNECTION_ID(), ?) AND USER <> 'system user'
                  AND COMMAND NOT IN ('Daemon', 'Killed', 'Binlog Dump', 'Binlog Dump GTID')""", row -> new Session(row.getLong(1), row.getString(2)), spared);
    }

    /** Closes the connections of these accounts' clients, but this one and that. Those who read the binlog stay. */
    static void cut(Connection server, Predicate<String> users, long spared) throws SQLException {
        for (Session session : list(server, spared)) {
            if (users.test(session.user())) {
                kill(server, session.id());
            }
        }
    }

    static void kill(Connection server, long id) throws SQLException {
        try {
            Queries.update(server, "KILL CONNECTION " + id);
        } catch (SQLException failure) {
            if (failure.getErrorCode() != NO_SUCH_THREAD) {
                throw failure;
            }
        }
    }
}
