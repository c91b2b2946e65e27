package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The row of {@code _bdr.coordination}: the primary's latest coordinated statement. It counts while its stamp is open.
 *
 * @param token tells it from every other, even after a failover has given its stamp's id out again
 * @param sites those that must hold their writers
 * @param account the session's {@code CURRENT_USER()}
 * @param systemZone the server's {@link #SYSTEM_ZONE} if the session's time zone is SYSTEM, and otherwise empty
 */
public record Coordination(
        long stamp,
        String token,
        Step step,
        List<String> sites,
        String statement,
        String schema,
        String sqlMode,
        String account,
        String systemZone) {
    /** In a session whose time zone is SYSTEM, an expression for its offsets in January and July. */
    public static final String SYSTEM_ZONE = "CONCAT(FROM_UNIXTIME(1768435200), ' ', FROM_UNIXTIME(1784073600))";

    /** Only one of {@code RUNNING} and {@code CANCELLED} can follow the first two, and neither is ever undone. */
    public enum Step {
        /** The sites check that they can take part. No writer waits. */
        PREPARING,
        HOLDING,
        /** The statement may have been sent. The binlog has it, if it ran, before the closing of its stamp. */
        RUNNING,
        /** The statement has not been sent, and will not be. */
        CANCELLED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Optional<Coordination> read(Connection connection, String site) throws SQLException {
        return CoordinationTables.list(
                        connection,
                        "SELECT stamp, token, step, sites, statement, default_schema, sql_mode, account, system_zone FROM _bdr.coordination WHERE site = ?",
                        row -> new Coordination(
                                row.getLong(1),
                                row.getString(2),
                                Step.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                                List.of(row.getString(4).split(",", -1)),
                                row.getString(5),
                                row.getString(6),
                                row.getString(7),
                                row.getString(8),
                                row.getString(9)),
                        site)
                .stream()
                .findFirst();
    }

    public Sql sql(ServerVersion server) {
        return Sql.of(statement, new Dialect.Fixed(server, sqlMode, CharacterSet.UTF8MB4));
    }

    void write(Connection connection, String site, Duration life) throws SQLException {
        Queries.update(
                connection,
                """
                REPLACE INTO _bdr.coordination
                  (site, stamp, token, step, sites, statement, default_schema, sql_mode, account, system_zone, expires_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, UTC_TIMESTAMP(6) + INTERVAL ? SECOND)""",
                site,
                stamp,
                token,
                step.label(),
                String.join(",", sites),
                statement,
                schema,
                sqlMode,
                account,
                systemZone,
                life.toSeconds());
    }

    /** Returns false if it has been cancelled, or has gone on to run. */
    static boolean advance(Connection connection, String site, String token, Step next) throws SQLException {
        return Queries.update(
                        connection,
                        "UPDATE _bdr.coordination SET step = ? WHERE site = ? AND token = ? AND step IN ('preparing', 'holding')",
                        next.label(),
                        site,
                        token)
                > 0;
    }

    /** Cancels one whose proxy has died or frozen before the statement was sent. Any process of the site may. */
    static boolean cancelAbandoned(Connection connection, String site) throws SQLException {
        List<String> abandoned = CoordinationTables.list(connection, """
                SELECT token FROM _bdr.coordination c WHERE site = ? AND step IN ('preparing', 'holding')
                  AND (expires_at < UTC_TIMESTAMP(6)
                    OR NOT EXISTS (SELECT 1 FROM _bdr.stamp s WHERE s.site = c.site AND s.id = c.stamp AND closed_at IS NULL))""", row -> row.getString(1), site);
        try {
            return !abandoned.isEmpty() && advance(connection, site, abandoned.getFirst(), Step.CANCELLED);
        } catch (SQLException failure) {
            if (Queries.isReadOnly(failure)) {
                return false;
            }
            throw failure;
        }
    }

    /** Whether its statement may still be running. */
    static boolean isRunning(Connection connection, String site) throws SQLException {
        return !CoordinationTables.list(connection, """
                SELECT 1 FROM _bdr.coordination c JOIN _bdr.stamp s ON s.site = c.site AND s.id = c.stamp
                WHERE c.site = ? AND step = 'running' AND closed_at IS NULL""", row -> true, site).isEmpty();
    }
}
