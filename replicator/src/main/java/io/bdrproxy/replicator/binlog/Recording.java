package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.policy.ddl.ObjectName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.regex.Pattern;

/** A body that is being written. Its savepoints are a chain on the tape, since there may be one for each row. */
final class Recording implements AutoCloseable {
    private static final long NONE = -1;
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

    private final Source source;
    private final Tape tape;
    private final Keep keep;
    private final SequencedSet<ObjectName> tables = new LinkedHashSet<>();
    private final Map<TableMap, Integer> maps = new LinkedHashMap<>();
    private long lastSavepoint = NONE;
    private long lastStatement = NONE;
    private long rowsSecond = NONE;

    Recording(Source source, Tape tape, Keep keep) {
        this.source = source;
        this.tape = tape;
        this.keep = keep;
    }

    /** Notes that the table has rows, and tells whether they are wanted. */
    boolean wants(TableMap table, long seconds) {
        rowsSecond = seconds;
        tables.add(table.name());
        return keep.rows(tables.getFirst(), table.name());
    }

    /** When the last statement whose rows still stand began. */
    OptionalLong lastRowsSecond() {
        return rowsSecond == NONE ? OptionalLong.empty() : OptionalLong.of(rowsSecond);
    }

    void addRows(TableMap table, Rows.Kind kind, int flags, InputStream rows, long length) throws IOException {
        int index = maps.computeIfAbsent(table, absent -> maps.size());
        new Frame(Frame.Type.ROWS, flags, index, Body.KINDS.indexOf(kind), Math.toIntExact(length)).write(tape);
        tape.append(rows, length);
    }

    void addStatement(QueryEvent query, long seconds, int flags) throws IOException, SQLException {
        String zone = query.settings(source, seconds).timeZone;
        byte[] timeZone = (zone.equals("SYSTEM") ? source.systemZoneAt(seconds) : zone).getBytes(UTF_8);
        lastStatement = tape.length();
        new Frame(Frame.Type.STATEMENT, flags, seconds, timeZone.length, timeZone.length + query.body().length)
                .write(tape);
        append(timeZone);
        append(query.body());
    }

    void addUnknown(String description) throws IOException {
        byte[] text = description.getBytes(UTF_8);
        lastStatement = tape.length();
        new Frame(Frame.Type.UNKNOWN, 0, 0, 0, text.length).write(tape);
        append(text);
    }

    void savepoint(String identifier) throws IOException {
        byte[] name = unquoted(identifier).getBytes(UTF_8);
        long at = tape.length();
        new Frame(Frame.Type.SAVEPOINT, 0, lastSavepoint, tables.size(), Long.BYTES + name.length).write(tape);
        tape.extend(Long.BYTES).putLong(rowsSecond);
        append(name);
        lastSavepoint = at;
    }

    void rollBackTo(String identifier) throws IOException {
        String name = unquoted(identifier);
        long at = findSavepoint(lastSavepoint, name);
        if (at == NONE) {
            addUnknown("a rollback to the savepoint " + identifier + ", which the log does not hold");
            return;
        }
        Frame savepoint = Frame.read(tape, at);
        if (!nameAt(at).equalsIgnoreCase(name) && findSavepoint(savepoint.number(), name) != NONE) {
            // The servers overlook some accents and not others, and which ones depends on their version.
            addUnknown("a rollback to the savepoint " + identifier
                    + ", from whose name another's differs only in its accents");
            return;
        }
        lastSavepoint = at;
        rowsSecond = ByteBuffer.wrap(savepoint.piece(tape, at)).getLong();
        dropRows(savepoint.next(at), savepoint.detail());
    }

    /** The latest, from this one back, whose name is the same but for case and accents. */
    private long findSavepoint(long from, String name) {
        String wanted = plain(name);
        long at = from;
        while (at != NONE && !plain(nameAt(at)).equals(wanted)) {
            at = Frame.read(tape, at).number();
        }
        return at;
    }

    private String nameAt(long savepoint) {
        byte[] piece = Frame.read(tape, savepoint).piece(tape, savepoint);
        return new String(piece, Long.BYTES, piece.length - Long.BYTES, UTF_8);
    }

    void rollBack() {
        rowsSecond = NONE;
        dropRows(0, 0);
    }

    /** Statements stay: a server logs one that was rolled back because it could not be undone. */
    private void dropRows(long from, int tablesBefore) {
        long at = from;
        while (at <= lastStatement) {
            Frame frame = Frame.read(tape, at);
            if (frame.type() == Frame.Type.ROWS) {
                tape.overwrite(at, Frame.Type.ROLLED_BACK.code());
            }
            at = frame.next(at);
        }
        tape.truncate(at);
        while (tables.size() > tablesBefore) {
            tables.removeLast();
        }
    }

    /** The quotes depend on the session. */
    private static String unquoted(String identifier) {
        if (!identifier.startsWith("`") && !identifier.startsWith("\"")) {
            return identifier;
        }
        String quote = identifier.substring(0, 1);
        return identifier.substring(1, identifier.length() - 1).replace(quote + quote, quote);
    }

    private static String plain(String name) {
        return ACCENTS.matcher(Normalizer.normalize(name, Normalizer.Form.NFD))
                .replaceAll("")
                .toUpperCase(Locale.ROOT);
    }

    private void append(byte[] bytes) throws IOException {
        tape.append(new ByteArrayInputStream(bytes), bytes.length);
    }

    /** The body takes the tape over. */
    Body finish() {
        tape.seal();
        return new Body(source, tape, List.copyOf(maps.keySet()), List.copyOf(tables), lastStatement != NONE);
    }

    @Override
    public void close() {
        tape.close();
    }
}
