package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.role.Role;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * The table {@code _bdr.stamp}. A stamp is inserted before its DDL and closed after it, so in the binlog the two row
 * events stand around the DDL event that has the stamp's {@code pseudo_thread_id}.
 */
final class Stamps {
    private static final int STATEMENT_CHARACTERS = 100_000;
    private static final int WAIT_SECONDS = 20;

    /** With no role, DDL that meets a backup's lock goes on unstamped. */
    private static final int OPTIONAL_WAIT_SECONDS = 2;

    private static final int KEPT = 10_000;

    /** A stamp whose DDL may still be running. */
    record Open(Stamp stamp, boolean onThisServer) {}

    private final String site;

    Stamps(String site) {
        this.site = site;
    }

    Stamp open(Connection connection, Role role, DdlRequest request) throws SQLException {

        long id = Queries.insert(
                connection,
                """
                /*M! SET STATEMENT lock_wait_timeout = %1$s FOR */ INSERT /*+ SET_VAR(lock_wait_timeout = %1$s) */
                INTO _bdr.stamp (site, origin, role, class, server, server_started, thread_id, pseudo_thread_id, user,
                  default_schema, statement, opened_at, outcome)
                VALUES (?, ?, ?, ?, ?, @bdr_server_started, ?, ?, ?, ?, ?, UTC_TIMESTAMP(6), 'running')""".formatted(role == Role.UNSET ? OPTIONAL_WAIT_SECONDS : WAIT_SECONDS),
                site,
                site,
                role.label(),
                request.verdict().ddlClass().label(),
                request.server(),
                request.threadId(),
                request.pseudoThreadId(),
                request.user(),
                request.schema(),
                shortened(request.statement()));
        return new Stamp(id, request.server(), request.threadId());
    }

    static String shortened(String statement) {
        return statement.substring(0, Math.min(statement.length(), STATEMENT_CHARACTERS));
    }

    void close(Connection connection, Stamp stamp, String outcome) throws SQLException {
        Queries.update(connection, """
                UPDATE _bdr.stamp FORCE INDEX (PRIMARY) SET closed_at = UTC_TIMESTAMP(6), outcome = ?
                WHERE site = ? AND id = ? AND server = ? AND thread_id = ? AND closed_at IS NULL""", outcome, site, stamp.id(), stamp.server(), stamp.threadId());
    }

    /** Closes the stamps whose thread has ended with no reply seen, and returns those that stay open. */
    List<Open> sweep(Connection connection) throws SQLException {
        List<Open> running = new ArrayList<>();
        for (Open open : Queries.list(
                connection,
                "SELECT id, server, thread_id, server = CAST(" + DdlRequest.SERVER_IDENTITY + " AS BINARY)"
                        + " AND server_started = @bdr_server_started"
                        + " FROM _bdr.stamp WHERE site = ? AND closed_at IS NULL",
                row -> new Open(new Stamp(row.getLong(1), row.getString(2), row.getLong(3)), row.getBoolean(4)),
                site)) {
            if (open.onThisServer() && mayBeAlive(connection, open.stamp().threadId())) {
                running.add(open);
            } else {
                close(connection, open.stamp(), "unknown");
            }
        }
        return running;
    }

    /** Without PROCESS, other accounts' threads are hidden rather than gone. */
    private static boolean mayBeAlive(Connection connection, long threadId) throws SQLException {
        String find = "SELECT id FROM information_schema.PROCESSLIST WHERE id = ?";
        return !Queries.list(connection, find, row -> row.getLong(1), threadId).isEmpty()
                || !Grants.parse(Queries.list(connection, "SHOW GRANTS", row -> row.getString(1)))
                        .hasGlobal("PROCESS");
    }

    /** Deletes, a little at a time, the closed stamps that are older than the newest {@value #KEPT}. */
    void prune(Connection connection) throws SQLException {
        String newestDropped = "SELECT id FROM _bdr.stamp WHERE site = ? ORDER BY id DESC LIMIT 1 OFFSET " + KEPT;
        for (long id : Queries.list(connection, newestDropped, row -> row.getLong(1), site)) {
            String delete = """
                    DELETE FROM _bdr.stamp WHERE site = ? AND id <= ? AND outcome <> 'running'
                    ORDER BY site, id LIMIT 1000""";
            int deleted;
            do {
                deleted = Queries.update(connection, delete, site, id);
            } while (deleted > 0);
        }
    }

    List<StampRecord> recent(Connection connection, int limit) throws SQLException {
        return Queries.list(
                connection,
                """
                SELECT origin, role, statement, default_schema, user, opened_at, outcome, id
                FROM _bdr.stamp WHERE site = ? ORDER BY id DESC LIMIT ?""",
                row -> new StampRecord(
                        row.getLong(8),
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getObject(6, LocalDateTime.class).toInstant(ZoneOffset.UTC),
                        row.getString(7)),
                site,
                limit);
    }
}
