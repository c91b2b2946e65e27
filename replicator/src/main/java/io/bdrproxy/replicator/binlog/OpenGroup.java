package io.bdrproxy.replicator.binlog;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.bdrproxy.cluster.gtid.Gtid;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A group whose head has been read. It takes one event at a time, and knows when the last has come. */
final class OpenGroup implements AutoCloseable {
    static final int IGNORABLE = 0x80;

    private static final int COMPRESSED_QUERY = 165;
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;

    private final Head head;
    private final TableMaps tables;
    private final Recording recording;
    private boolean begun;
    private String xid = "";
    private @Nullable Ending ending;
    private @Nullable InputStream payload;
    private @Nullable EventInput inPayload;

    OpenGroup(Head head, TableMaps tables, Recording recording) {
        this.head = head;
        this.tables = tables;
        this.recording = recording;
        this.begun = head.begins();
    }

    Gtid gtid() {
        return head.gtid();
    }

    /** Reads the next event of MySQL's compressed payload, which is open. */
    void readFromPayload() throws IOException, SQLException {
        EventInput event = requireNonNull(inPayload);
        if (event.next()) {
            read(event);
            event.finish();
        } else {
            closePayload();
        }
    }

    boolean isInPayload() {
        return inPayload != null;
    }

    void read(EventInput event) throws IOException, SQLException {
        switch (event.type()) {
            case TABLE_MAP -> tables.add(event.rest());
            case QUERY -> query(new QueryEvent(event.rest()), event);
            case XID -> ending = Ending.COMMIT;
            case XA_PREPARE -> ending = event.unsigned(1) == 0 ? Ending.XA_PREPARE : Ending.COMMIT;
            case TRANSACTION_PAYLOAD -> openPayload(event);
            case INCIDENT -> unknown(incident(event));
            case EXECUTE_LOAD_QUERY ->
                unknown("LOAD DATA as a statement, from a session whose binlog_format is not ROW");
            case ROWS_QUERY, ANNOTATE_ROWS, IGNORABLE, VIEW_CHANGE, TRANSACTION_CONTEXT -> {}
            // These only serve a write that is logged as a statement, which follows.
            case INTVAR, RAND, USER_VAR, BEGIN_LOAD_QUERY, APPEND_BLOCK, DELETE_FILE -> {}
            default -> {
                RowsEvent rows = RowsEvent.of(event.code());
                if (rows != null) {
                    rows.read(event, tables, recording);
                } else if (event.code() == COMPRESSED_QUERY) {
                    query(QueryEvent.inflate(event.rest()), event);
                } else if ((event.flags() & IGNORABLE) == 0) {
                    unknown("an event of type " + event.code());
                }
            }
        }
    }

    static String incident(EventInput event) throws IOException {
        ByteBuffer body = Bytes.wrap(event.rest()).position(Short.BYTES);
        return "an incident, by which the server says that changes are missing from its log ("
                + (body.hasRemaining() ? Bytes.shortText(body) : "") + ")";
    }

    private void query(QueryEvent query, EventInput event) throws IOException, SQLException {
        if (query.is("BEGIN") || query.startsWith("XA START ")) {
            begun = true;
        } else if (query.is("COMMIT")) {
            ending = Ending.COMMIT;
        } else if (query.is("ROLLBACK") || (begun && query.startsWith("XA ROLLBACK "))) {
            recording.rollBack();
            ending = Ending.COMMIT;
        } else if (query.startsWith("SAVEPOINT ")) {
            recording.savepoint(query.after("SAVEPOINT "));
        } else if (query.startsWith("ROLLBACK TO ")) {
            recording.rollBackTo(query.after("ROLLBACK TO "));
        } else if (query.startsWith("XA END ")) {
            xid = query.after("XA END ");
        } else if (query.startsWith("XA COMMIT ")) {
            xid = query.after("XA COMMIT ");
            ending = begun ? Ending.COMMIT : Ending.XA_COMMIT;
        } else if (query.startsWith("XA ROLLBACK ")) {
            xid = query.after("XA ROLLBACK ");
            ending = Ending.XA_ROLLBACK;
        } else {
            if (!head.tentative()) {
                recording.addStatement(query, event.seconds(), event.flags());
            }
            endIfAlone();
        }
    }

    private void unknown(String description) throws IOException {
        recording.addUnknown(description);
        endIfAlone();
    }

    private void endIfAlone() {
        if (!begun) {
            ending = Ending.COMMIT;
        }
    }

    private void openPayload(EventInput event) throws IOException {
        if (isInPayload()) {
            throw new IllegalArgumentException("a compressed transaction holds another");
        }
        long compression = UNCOMPRESSED;
        for (long field = event.packed(); field != 0; field = event.packed()) {
            long length = event.packed();
            if (field == COMPRESSION_FIELD) {
                compression = event.packed();
            } else {
                event.skipNBytes(length);
            }
        }
        if (compression != ZSTD && compression != UNCOMPRESSED) {
            unknown("a transaction that binlog_transaction_compression has packed by method " + compression);
            return;
        }
        payload = compression == ZSTD ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(event)) : event;
        inPayload = new EventInput(payload, false);
    }

    /** The whole group, which takes the recording over; null if more is to come. */
    @Nullable
    Group finish() {
        if (ending == null) {
            return null;
        }
        OptionalLong written = head.keepsCommitTime() ? OptionalLong.empty() : recording.lastRowsSecond();
        long micros = written.isPresent() ? TimeUnit.SECONDS.toMicros(written.getAsLong()) : head.committedMicros();
        return new Group(
                head.gtid(), head.serverId(), micros, ending, ending == Ending.COMMIT ? "" : xid, recording.finish());
    }

    private void closePayload() throws IOException {
        InputStream open = payload;
        payload = null;
        inPayload = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        try (recording) {
            closePayload();
        } catch (IOException nothingToLose) {
            // Only memory is freed.
        }
    }
}
