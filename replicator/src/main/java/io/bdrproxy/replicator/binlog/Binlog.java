package io.bdrproxy.replicator.binlog;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdIOException;
import com.github.shyiko.mysql.binlog.event.EventType;
import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Stop;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A server's binlog after a position, as whole transactions. One thread reads it, and any may close it. */
public final class Binlog implements AutoCloseable {
    static final int HEAP_BYTES = 1 << 20;

    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int START_ENCRYPTION = 164;

    /** A transaction of which the start has been read. */
    public record Arrival(Gtid gtid, long committedMicros) {}

    private final Source source;
    private final Events dump;
    private final Path scratch;
    private final Keep keep;
    private final TableMaps tables;
    private final Place place = new Place();
    private final byte[] buffer = new byte[HEAP_BYTES];

    /** Held while reading, so that a close frees nothing that is in use. */
    private final ReentrantLock reading = new ReentrantLock();

    /** The part of the start position that MariaDB is still skipping to. */
    private GtidPosition skipping;

    private @Nullable EventInput event;
    private @Nullable OpenGroup open;
    private volatile Offset offset = place.offset();
    private volatile @Nullable Arrival arrival;
    private volatile boolean closed;

    Binlog(Source source, Events dump, GtidPosition after, Path scratch, Keep keep) {
        this.source = source;
        this.dump = dump;
        this.skipping = source.version().mariaDb() ? after : GtidPosition.EMPTY;
        this.scratch = scratch;
        this.keep = keep;
        this.tables = new TableMaps(source.version());
    }

    /** It does not check that the server holds the position: see {@link GtidPosition#lackedBy}. */
    public static Binlog open(ServiceLogin login, GtidPosition after, Path scratch, Keep keep)
            throws SQLException, Stop {
        Connection connection = login.getConnection();
        try {
            var source = Source.of(login, connection);
            return new Binlog(source, new Dump(connection, source.version(), after), after, scratch, keep);
        } catch (SQLException | Stop | RuntimeException failure) {
            connection.close();
            throw failure;
        }
    }

    /**
     * When the transaction that follows a position was committed. It is empty if that has been purged, and -1 if the
     * server has another in its place, or none.
     */
    public static OptionalLong commitTime(ServiceLogin login, GtidPosition before, Gtid gtid) throws SQLException {
        return CommitTime.of(login, before, gtid);
    }

    /** Whether some of the transactions after that position are in no file any more. */
    public static boolean isPurged(ServiceLogin login, GtidPosition after, Path scratch) throws SQLException, Stop {
        try (Binlog binlog = open(login, after, scratch, (first, table) -> false)) {
            // MariaDB says so in place of the first event.
            binlog.next();
            return false;
        } catch (Stop refusal) {
            if (isPurged(refusal)) {
                return true;
            }
            throw refusal;
        }
    }

    /** Whether that is why a log could not be read. */
    public static boolean isPurged(Stop refusal) {
        return refusal.getCause() instanceof Refusals.Purged;
    }

    /** Returns within about a second, amid a large transaction too. After any exception the log is closed. */
    public Entry next() throws SQLException, Stop {
        boolean failed = true;
        reading.lock();
        try {
            Entry entry = read();
            failed = false;
            return entry;
        } catch (IOException failure) {
            throw Dump.broken(closed ? new IOException("it was closed", failure) : failure);
        } catch (UncheckedIOException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw Dump.broken(new IOException("the thread was interrupted", failure));
            }
            throw new Stop(
                    "cannot keep a large transaction in " + scratch + ": " + failure.getCause()
                            + ". Make room there, or choose another scratch directory",
                    failure);
        } finally {
            reading.unlock();
            if (failed) {
                close();
            }
        }
    }

    /** How far {@link #next()} has returned everything. */
    public Offset offset() {
        return offset;
    }

    /** The one that is being read, or that {@link #next()} has just returned. Any thread may ask. */
    public @Nullable Arrival arrival() {
        return arrival;
    }

    private Entry read() throws IOException, SQLException, Stop {
        if (open == null) {
            arrival = null;
        }
        long started = System.nanoTime();
        do {
            if (closed) {
                throw new IOException("it was closed");
            }
            Entry entry = step();
            if (entry != null) {
                offset = open == null ? place.offset() : offset;
                return entry;
            }
        } while (System.nanoTime() - started < PATIENCE);
        return new Entry.Idle();
    }

    private @Nullable Entry step() throws IOException, SQLException, Stop {
        if (open == null || !open.isInPayload()) {
            event = dump.next();
        }
        EventInput current = requireNonNull(event);
        try {
            if (open != null && open.isInPayload()) {
                open.readFromPayload();
            } else {
                Entry entry = take(current);
                if (entry != null) {
                    current.finish();
                    return entry;
                }
            }
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | ArithmeticException
                | BufferUnderflowException
                | EOFException
                | ZipException
                | ZstdIOException failure) {
            // Damage on the way is the likelier cause, and the checksum tells. One that came whole would fail again.
            current.finish();
            throw new Stop(
                    "the binlog has an event that cannot be read, before " + place.offset() + ": " + failure, failure);
        }
        if (open == null || open.isInPayload()) {
            return null;
        }
        current.finish();
        Group group = open.finish();
        if (group != null) {
            open = null;
        }
        return group;
    }

    private @Nullable Entry take(EventInput next) throws IOException, SQLException, Stop {
        if (place.pass(next)) {
            // A crash can leave the start of a transaction at the end of a file. It was never committed.
            dropOpenGroup();
            return new Entry.Rotated();
        }
        Head head = Head.read(next);
        if (head != null) {
            if (open != null) {
                throw new Stop("the binlog holds no end for the transaction " + open.gtid()
                        + ". Compare the sites, and start the link from a later position");
            }
            skipping = GtidPosition.EMPTY;
            arrival = new Arrival(head.gtid(), head.committedMicros());
            open = new OpenGroup(head, tables, new Recording(source, new Tape(scratch, buffer), keep));
            return null;
        }
        switch (next.type()) {
            case ROTATE, HEARTBEAT, HEARTBEAT_V2, FORMAT_DESCRIPTION, PREVIOUS_GTIDS, BINLOG_CHECKPOINT, STOP -> {}
            case MARIADB_GTID_LIST -> passList(Bytes.wrap(next.rest()));
            default -> {
                if (open != null) {
                    open.read(next);
                    return null;
                }
                requireHarmless(next);
            }
        }
        return new Entry.Idle();
    }

    /** MariaDB lists the GTIDs so far at the head of a file, and when it has skipped to a domain's position. */
    private void passList(ByteBuffer list) {
        for (int count = list.getInt() & 0x0FFFFFFF; count > 0; count--) {
            var gtid = new Gtid.MariaDb(Bytes.unsigned(list, 4), Bytes.unsigned(list, 4), list.getLong());
            skipping = skipping.without(GtidPosition.EMPTY.with(gtid));
        }
    }

    /** MariaDB's incidents have no GTID, so it sends those from before the start position too. */
    private void requireHarmless(EventInput stray) throws IOException, Stop {
        if (skipping.isEmpty() && stray.code() != START_ENCRYPTION && (stray.flags() & OpenGroup.IGNORABLE) == 0) {
            String what =
                    stray.type() == EventType.INCIDENT ? OpenGroup.incident(stray) : "an event of type " + stray.code();
            stray.finish();
            throw new Stop("outside any transaction, the binlog holds " + what
                    + ". Compare the sites, and start the link from a later position");
        }
    }

    private void dropOpenGroup() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    /** Ends a {@link #next()} that is waiting. Bodies that were handed over stay usable. */
    @Override
    public void close() {
        closed = true;
        dump.close();
        reading.lock();
        try {
            dropOpenGroup();
        } finally {
            reading.unlock();
        }
    }
}
