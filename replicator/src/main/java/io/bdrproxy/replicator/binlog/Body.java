package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A group's events, whole, less the rows that it rolled back. A large one is in a scratch file until it is closed. */
public final class Body implements AutoCloseable {
    static final List<Rows.Kind> KINDS = List.of(Rows.Kind.values());

    /** The objects around even an empty one, so that a queue of them has a bound. */
    private static final int OVERHEAD = 256;

    private final Source source;
    private final Tape tape;
    private final List<TableMap> maps;
    private final List<ObjectName> tables;
    private final boolean hasStatements;

    Body(Source source, Tape tape, List<TableMap> maps, List<ObjectName> tables, boolean hasStatements) {
        this.source = source;
        this.tape = tape;
        this.maps = maps;
        this.tables = tables;
        this.hasStatements = hasStatements;
    }

    /** Those with rows, in order of first use, whether the rows were kept or not. */
    public List<ObjectName> tables() {
        return tables;
    }

    /** Whether some event is not {@link Rows}. */
    public boolean hasStatements() {
        return hasStatements;
    }

    public boolean spilled() {
        return tape.spilled();
    }

    /** What it takes on the heap, or in its file. */
    public long bytes() {
        return OVERHEAD + tape.length();
    }

    /** Any number of times, from any thread. A failure of the file is an UncheckedIOException. */
    public Iterable<Event> events() {
        return Cursor::new;
    }

    @Override
    public void close() {
        tape.close();
    }

    private final class Cursor implements Iterator<Event> {
        private long at;
        private @Nullable Event next;

        @Override
        public boolean hasNext() {
            while (next == null && at < tape.length()) {
                Frame frame = Frame.read(tape, at);
                next = event(frame);
                at = frame.next(at);
            }
            return next != null;
        }

        @Override
        public Event next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Event event = requireNonNull(next);
            next = null;
            return event;
        }

        private @Nullable Event event(Frame frame) {
            return switch (frame.type()) {
                case ROWS ->
                    new Rows(
                            maps.get((int) frame.number()),
                            KINDS.get(frame.detail()),
                            frame.flags(),
                            Bytes.wrap(frame.piece(tape, at)));
                case STATEMENT -> {
                    String timeZone = new String(tape.read(at + Frame.BYTES, frame.detail()), UTF_8);
                    byte[] query = tape.read(at + Frame.BYTES + frame.detail(), frame.length() - frame.detail());
                    yield new QueryEvent(query).statement(source, frame.number(), frame.flags(), timeZone);
                }
                case UNKNOWN -> new Event.Unknown(new String(frame.piece(tape, at), UTF_8));
                case SAVEPOINT, ROLLED_BACK -> null;
            };
        }
    }
}
