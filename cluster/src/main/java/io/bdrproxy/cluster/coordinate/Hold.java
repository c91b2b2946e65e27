package io.bdrproxy.cluster.coordinate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The row of {@code _bdr.hold}: a secondary's part in the latest coordinated statement. Its proxies poll it, and the
 * other sites' links read it from the binlog, behind all that the site wrote before.
 *
 * @param stamp the statement's stamp at its origin
 * @param statement its beginning, for display
 * @param round counts the tries to fence. Each lets the writers that waited in the last one through
 * @param note what it waits for, or why it refuses
 * @param proxies how many were listening, by which each paces its polls
 * @param rowStalls how often a link has waited in vain for a row, which a held transaction may have locked
 * @param tableStalls the same for a table's definition
 * @param age how long ago the row was written
 */
public record Hold(
        String origin,
        long stamp,
        String token,
        String statement,
        Step step,
        int round,
        String note,
        Held held,
        int proxies,
        int rowStalls,
        int tableStalls,
        Duration age) {

    private static final int STATEMENT_CHARACTERS = 1000;

    /** In their order. */
    public enum Step {
        /** The proxies are being told. */
        NOTICED,
        /** Every proxy listens, and every link into the site is moving. */
        PREPARED,
        /** Writers wait, and those that had begun are finishing. */
        HOLDING,
        /** Nothing more can be written. */
        FENCED,
        /** It has all that the other secondaries wrote before their fences. */
        DRAINED,
        LIFTED,
        REFUSED;

        public static Step of(String label) {
            return valueOf(label.toUpperCase(Locale.ROOT));
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isOver() {
            return this == LIFTED || this == REFUSED;
        }

        public boolean holdsWriters() {
            return hasReached(HOLDING);
        }

        /** One that is over has reached none. */
        public boolean hasReached(Step wanted) {
            return !isOver() && compareTo(wanted) >= 0;
        }
    }

    /** What another site's link has read of a hold. */
    public record Seen(String token, Step step, String note) {}

    public static Hold noticed(String origin, Coordination coordination, Held held) {
        return new Hold(
                origin,
                coordination.stamp(),
                coordination.token(),
                shortened(coordination.statement()),
                Step.NOTICED,
                0,
                "",
                held,
                0,
                0,
                0,
                Duration.ZERO);
    }

    public Hold at(Step next, String nextNote) {
        return with(next, round, nextNote);
    }

    public Hold inNextRound(String nextNote) {
        return with(Step.HOLDING, round + 1, nextNote);
    }

    private Hold with(Step next, int nextRound, String nextNote) {
        return new Hold(
                origin,
                stamp,
                token,
                statement,
                next,
                nextRound,
                nextNote,
                held,
                proxies,
                rowStalls,
                tableStalls,
                Duration.ZERO);
    }

    public static Optional<Hold> read(Connection connection, String site) throws SQLException {
        return CoordinationTables.list(
                        connection,
                        """
                SELECT origin, stamp, token, step, round, note, fenced, written_through, routines, proxies, row_stalls,
                  table_stalls, TIMESTAMPDIFF(MICROSECOND, changed_at, UTC_TIMESTAMP(6)) DIV 1000, statement
                FROM _bdr.hold WHERE site = ?""",
                        row -> new Hold(
                                row.getString(1),
                                row.getLong(2),
                                row.getString(3),
                                row.getString(14),
                                Step.of(row.getString(4)),
                                row.getInt(5),
                                row.getString(6),
                                new Held(decode(row.getString(7)), decode(row.getString(8)), decode(row.getString(9))),
                                row.getInt(10),
                                row.getInt(11),
                                row.getInt(12),
                                Duration.ofMillis(Math.max(0, row.getLong(13)))),
                        site)
                .stream()
                .findFirst();
    }

    /** The stalls only ever count up, from one hold to the next. */
    public void write(Connection connection, String site) throws SQLException {
        Queries.update(
                connection,
                """
                INSERT INTO _bdr.hold
                  (site, origin, stamp, token, step, round, note, fenced, written_through, routines, proxies, statement,
                   changed_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, UTC_TIMESTAMP(6))
                ON DUPLICATE KEY UPDATE origin = VALUES(origin), stamp = VALUES(stamp), token = VALUES(token),
                  step = VALUES(step), round = VALUES(round), note = VALUES(note), fenced = VALUES(fenced),
                  written_through = VALUES(written_through), routines = VALUES(routines), proxies = VALUES(proxies),
                  statement = VALUES(statement), changed_at = VALUES(changed_at)""",
                site,
                origin,
                stamp,
                token,
                step.label(),
                round,
                note,
                encode(held.fenced()),
                encode(held.writtenThrough()),
                encode(held.routines()),
                Listeners.count(connection),
                statement);
    }

    /** Tells the proxies that a lock on a row is in a link's way. It writes nothing unless a fence is up. */
    public static void stalledOnRow(Connection connection, String site) throws SQLException {
        stalled(connection, site, "row_stalls", Step.FENCED);
    }

    /** The same for a lock on a table, which is in the way of DDL. */
    public static void stalledOnTable(Connection connection, String site) throws SQLException {
        stalled(connection, site, "table_stalls", Step.HOLDING);
    }

    private static void stalled(Connection connection, String site, String counter, Step since) throws SQLException {
        if (read(connection, site).filter(hold -> hold.step.hasReached(since)).isPresent()) {
            Queries.update(
                    connection,
                    "UPDATE _bdr.hold SET " + counter + " = " + counter
                            + " + 1, changed_at = UTC_TIMESTAMP(6) WHERE site = ?",
                    site);
        }
    }

    private static String shortened(String statement) {
        return statement.substring(0, Math.min(statement.length(), STATEMENT_CHARACTERS));
    }

    /** A line for each name. */
    private static String encode(List<ObjectName> names) {
        return names.stream()
                .map(name -> URLEncoder.encode(name.schema(), UTF_8) + "/" + URLEncoder.encode(name.name(), UTF_8))
                .collect(joining("\n"));
    }

    private static List<ObjectName> decode(String lines) {
        return lines.lines()
                .map(line -> line.split("/", 2))
                .map(parts -> new ObjectName(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8)))
                .toList();
    }
}
