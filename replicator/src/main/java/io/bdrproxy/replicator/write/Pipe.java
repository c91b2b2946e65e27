package io.bdrproxy.replicator.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Row;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.util.constants.ServerStatus;

/**
 * Statements as raw bytes, sent without waiting for each reply. The session has autocommit off. Nothing is in flight
 * between calls, so JDBC may use the connection too; what it sends overtakes what is queued here.
 */
public final class Pipe implements AutoCloseable {
    private static final String LAX_MODE = "NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES";
    private static final String STRICT_MODE = LAX_MODE + ",STRICT_ALL_TABLES";
    static final String SET_LAX = "SET SESSION sql_mode = '" + LAX_MODE + "'";
    static final String SET_STRICT = "SET SESSION sql_mode = '" + STRICT_MODE + "'";

    private static final int QUEUED_BYTES = 1 << 20;

    // The server stops reading while its replies are not read. So a round has few statements, whose short replies fit
    // the sockets' buffers, and after a query only as many bytes as those buffers surely hold.
    private static final int ROUND_STATEMENTS = 100;
    private static final int BYTES_AFTER_QUERY = 16 << 10;

    /** Marks a statement that puts the session right, and so goes in the round of the one before it. */
    private static final Request.Handler RESTORES = Request::affected;

    private static final int NEEDS_PRIVILEGE = 1227;
    private static final int UNKNOWN_VARIABLE = 1193;

    private static final String SESSION =
            "SET NAMES utf8mb4, SESSION character_set_results = NULL, sql_mode = '" + STRICT_MODE + "'," + """
             autocommit = 0, time_zone = '+00:00', timestamp = DEFAULT, foreign_key_checks = 1, unique_checks = 1,
            sql_auto_is_null = 0, collation_server = DEFAULT, lc_time_names = DEFAULT, auto_increment_increment = DEFAULT,
            auto_increment_offset = DEFAULT, innodb_lock_wait_timeout = 2, lock_wait_timeout = 2, eq_range_index_dive_limit = 1,
            session_track_system_variables = '',
            """;

    private final org.mariadb.jdbc.Connection connection;
    private final ServerVersion server;
    private final List<Request> queue = new ArrayList<>();
    private final int longestPacket;
    private long queued;

    /** Takes over a service connection. */
    public Pipe(Connection connection) throws SQLException {
        this.connection = connection.unwrap(org.mariadb.jdbc.Connection.class);
        server = Queries.version(connection);
        longestPacket = Queries.list(connection, "SELECT @@max_allowed_packet", row -> row.getInt(1))
                .getFirst();
        reset();
    }

    /** A literal in utf8mb4. */
    public static String text(String value) {
        return new String(new Buffer().quoted(value.getBytes(UTF_8)).take(), UTF_8);
    }

    /** Drops what is queued, and sets the session up for exact values, whatever logged DDL has made of it. */
    public void reset() throws SQLException {
        discard();
        // A range that the optimiser gives up on becomes a scan, which locks the whole table.
        ask(SESSION
                + (server.mariaDb()
                        ? "in_predicate_conversion_threshold = 0, optimizer_max_sel_arg_weight = 0, check_constraint_checks = 1, sql_if_exists = 0"
                        : "range_optimizer_max_mem_size = 0"));
        if (server.mariaDb()) {
            setIfAllowed("binlog_annotate_row_events = 0");
            setIfAllowed("innodb_snapshot_isolation = 0");
        }
    }

    /** Drops what is queued. */
    public void discard() {
        queue.clear();
        queued = 0;
    }

    private void setIfAllowed(String assignment) throws SQLException {
        try {
            ask("SET SESSION " + assignment);
        } catch (SQLException failure) {
            if (failure.getErrorCode() != NEEDS_PRIVILEGE && failure.getErrorCode() != UNKNOWN_VARIABLE) {
                throw failure;
            }
        }
    }

    public Connection connection() {
        return connection;
    }

    public ServerVersion server() {
        return server;
    }

    /** The session's {@code max_allowed_packet}. */
    public int longestPacket() {
        return longestPacket;
    }

    /** As of the last reply. */
    public boolean inTransaction() {
        return (connection.getContext().getServerStatus() & ServerStatus.IN_TRANSACTION) != 0;
    }

    public void add(String sql) throws SQLException, Stop {
        add(sql.getBytes(UTF_8));
    }

    public void add(byte[] sql) throws SQLException, Stop {
        add(new Request(sql, false, Request::affected));
    }

    /** The consumer runs inside a later {@code add} or {@code flush}, and must not queue anything itself. */
    public void add(String sql, Consumer<List<Row>> result) throws SQLException, Stop {
        add(new Request(sql.getBytes(UTF_8), true, answered -> result.accept(answered.rows())));
    }

    private void add(Request request) throws SQLException, Stop {
        add(request, "");
    }

    /** The second statement, unless it is empty, runs even if the first fails. */
    void add(Request request, String restore) throws SQLException, Stop {
        if (request.length() + 1L >= longestPacket) {
            throw tooLong("a statement", request.length());
        }
        queue.add(request);
        if (!restore.isEmpty()) {
            queue.add(new Request(restore.getBytes(UTF_8), false, RESTORES));
        }
        queued += request.length();
        if (queued >= QUEUED_BYTES) {
            flush();
        }
    }

    /** Drops what is queued, since the transaction cannot be completed. */
    Stop tooLong(String what, long length) {
        discard();
        return new Stop(what + " of " + length + " bytes does not fit the target's max_allowed_packet of "
                + longestPacket + "; raise it there");
    }

    static Stop heapTooSmall() {
        return new Stop("the target's rows for one step do not fit the heap of "
                + (Runtime.getRuntime().maxMemory() >> 20) + " MB; raise -Xmx in BDR_JAVA_OPTS");
    }

    /** Sends what is queued, and throws the first failure. Later statements may have run or not; none stays queued. */
    public void flush() throws SQLException, Stop {
        var waiting = new ArrayDeque<>(queue);
        discard();
        while (!waiting.isEmpty()) {
            List<Request> round = nextRound(waiting);
            try {
                exchange(round);
            } catch (OutOfMemoryError tooLarge) {
                // The driver allocates a row whole, and is now in the middle of it.
                connection.getClient().close();
                throw heapTooSmall();
            }
            for (Request request : round) {
                request.handle();
            }
        }
    }

    private static List<Request> nextRound(Deque<Request> waiting) {
        List<Request> round = new ArrayList<>();
        boolean asked = false;
        long afterQuery = 0;
        while (!waiting.isEmpty()) {
            afterQuery += asked ? waiting.getFirst().length() : 0;
            if ((afterQuery > BYTES_AFTER_QUERY || round.size() >= ROUND_STATEMENTS)
                    && !waiting.getFirst().isHandledBy(RESTORES)) {
                break;
            }
            asked |= waiting.getFirst().isQuery();
            round.add(waiting.removeFirst());
        }
        return round;
    }

    /** Runs a statement with a short result at once, ahead of what is queued. */
    public List<Row> ask(String sql) throws SQLException {
        return ask(sql.getBytes(UTF_8));
    }

    public List<Row> ask(byte[] sql) throws SQLException {
        var request = new Request(sql, true, Request::affected);
        exchange(List.of(request));
        return request.rows();
    }

    /** Runs a statement at once, outside strict mode. */
    public void askLeniently(String sql) throws SQLException {
        ask(SET_LAX);
        try {
            ask(sql);
        } finally {
            ask(SET_STRICT);
        }
    }

    private void exchange(List<Request> round) throws SQLException {
        try {
            connection
                    .getClient()
                    .executePipeline(
                            round.toArray(ClientMessage[]::new),
                            null,
                            0,
                            0,
                            ResultSet.CONCUR_READ_ONLY,
                            ResultSet.TYPE_FORWARD_ONLY,
                            false,
                            false);
        } catch (BatchUpdateException broken) {
            // A server that closes the connection may have said why.
            for (Request request : round) {
                request.affected();
            }
            throw broken.getCause() instanceof SQLException cause ? cause : broken;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
