package io.bdrproxy.replicator.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.TriggerGuard;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Encoder;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Rows written as row events in BINLOG statements, which fire no triggers and need no parsing. */
final class Replay {
    private static final int FORMAT = 15;
    private static final int TABLE_MAP = 19;

    /** Of an insert; those of an update and a delete follow. MariaDB writes the first version, and MySQL only reads the second. */
    private static final int ROWS_VERSION_1 = 23;

    private static final int ROWS_VERSION_2 = 30;
    private static final int EVENT_TYPES = 40;
    private static final int HEADER = 19;
    private static final int LENGTH_AT = 9;
    private static final int TABLE_ID = 1;
    private static final int VECTOR_DIMENSIONS = 13;

    /** The second tells MariaDB that the triggers have run at the source. */
    private static final int TABLE_FLAGS = 1 | 1 << 14;

    private static final int STATEMENT_END = 1;
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final int FULL_BYTES = 192 << 10;
    /** Fewer rows do not make up for the look at the table's definition. */
    private static final int WORTH_EVENTS = 32;

    /** For each column, on the heap. Decoding Base64 costs the server more than parsing longer values would. */
    private static final int NARROW_BYTES = 150;

    /** An earlier MariaDB does not say whether it would send events to another schema. */
    private static final int SHOWS_REWRITES = 101_100;

    private static final int NEEDS_PRIVILEGE = 1227;
    private static final int ROW_NOT_FOUND = 1032;

    private final Pipe pipe;
    private final TriggerGuard guard;
    private final boolean mariaDb;
    private final ColumnOrder order;
    private final Buffer events = new Buffer();
    private final long serverId;

    /** What must be done before BINLOG can be used, or empty. */
    private final String remedy;

    private final boolean logsStatements;

    /** The session must not be in a transaction. */
    Replay(Pipe pipe, String serviceUser) throws SQLException {
        this.pipe = pipe;
        guard = new TriggerGuard(serviceUser);
        mariaDb = pipe.server().mariaDb();
        order = new ColumnOrder(pipe);
        List<String> facts = Queries.list(
                        pipe.connection(),
                        "SELECT @@server_id, CURRENT_USER()",
                        row -> List.of(row.getString(1), row.getString(2)))
                .getFirst();
        serverId = Long.parseLong(facts.getFirst());
        int at = facts.get(1).lastIndexOf('@');
        String grantee = " ON *.* TO " + ObjectName.quote(facts.get(1).substring(0, at)) + "@"
                + ObjectName.quote(facts.get(1).substring(at + 1));
        ReplaySettings settings = ReplaySettings.of(pipe);
        logsStatements = settings.logsStatements();
        remedy = describeFormat()
                ? settings.remedy()
                : "run GRANT " + (mariaDb ? "BINLOG REPLAY" : "REPLICATION_APPLIER") + grantee;
    }

    /** Whether these changes cost the target less as events than as statements, which it has to parse, and have the same effect. */
    boolean isFaster(Table table, List<Change> changes) {
        if (changes.size() < WORTH_EVENTS
                || !remedy.isEmpty()
                || logsStatements
                || (mariaDb && pipe.server().id() < SHOWS_REWRITES)
                || !table.isPlain()) {
            return false;
        }
        long most = (long) NARROW_BYTES * table.columns().size();
        for (Change change : changes) {
            Row after = change.after();
            if (!table.isWhole(change) || (after != null && after.bytes() > most)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether the account may use BINLOG. */
    private boolean describeFormat() throws SQLException {
        byte[] postHeaders = new byte[EVENT_TYPES];
        postHeaders[FORMAT - 1] = 2 + 50 + 4 + 1 + EVENT_TYPES;
        postHeaders[TABLE_MAP - 1] = 8;
        Arrays.fill(postHeaders, ROWS_VERSION_1 - 1, ROWS_VERSION_1 + 2, (byte) 8);
        Arrays.fill(postHeaders, ROWS_VERSION_2 - 1, ROWS_VERSION_2 + 2, (byte) 10);
        int id = pipe.server().id();
        String version = id / 10_000 + "." + id / 100 % 100 + "." + id % 100 + (mariaDb ? "-MariaDB" : "");
        begin(FORMAT);
        // No time of creation, which would mean that the server had restarted, and no checksums on later events.
        events.littleEndian(4, 2)
                .add(Arrays.copyOf(version.getBytes(US_ASCII), 50))
                .repeat(0, 4)
                .add(HEADER)
                .add(postHeaders)
                .add(0);
        events.overwrite(LENGTH_AT, events.length() + 4L, 4);
        var checksum = new CRC32();
        checksum.update(events.array(), 0, events.length());
        events.littleEndian(checksum.getValue(), 4);
        try {
            pipe.ask(statement());
        } catch (SQLException failure) {
            if (failure.getErrorCode() == NEEDS_PRIVILEGE) {
                return false;
            }
            throw failure;
        }
        pipe.ask(mariaDb ? "SET timestamp = DEFAULT" : "SET gtid_next = AUTOMATIC, timestamp = DEFAULT");
        return true;
    }

    /** The changes are of one kind, and their images on each side all lack the same columns. */
    void write(Table table, List<Change> changes, boolean checkForeignKeys) throws SQLException, Stop {
        if (!remedy.isEmpty()) {
            throw new Stop("the triggers of " + table
                    + " would fire again at the target, where the link cannot use BINLOG. Either " + remedy
                    + " there, or make each trigger skip the link, with this as its body: "
                    + guard.around("<the present body>"));
        }
        order.require(table);
        Row firstBefore = changes.getFirst().before();
        Row firstAfter = changes.getFirst().after();
        List<Column> sought = present(identifying(table), firstBefore);
        List<Column> set = present(assigned(table, firstAfter), firstAfter);
        for (int done = 0; done < changes.size(); ) {
            // One event a statement: MariaDB may log the whole statement beside each of its events.
            events.clear();
            tableMap(table);
            int start = begin((mariaDb ? ROWS_VERSION_1 : ROWS_VERSION_2)
                    + (firstBefore == null ? 0 : firstAfter == null ? 2 : 1));
            events.littleEndian(TABLE_ID, 6)
                    .littleEndian(STATEMENT_END | (checkForeignKeys ? 0 : NO_FOREIGN_KEY_CHECKS), 2);
            events.littleEndian(2, mariaDb ? 0 : 2).packed(table.columns().size());
            if (firstBefore != null) {
                bits(table.columns(), new HashSet<>(sought)::contains);
            }
            if (firstAfter != null) {
                bits(table.columns(), new HashSet<>(set)::contains);
            }
            Change first = changes.get(done);
            // Without a key, MySQL matches all of an event's rows in one scan, and not each after the one before.
            boolean single = !table.hasKey() && firstBefore != null;
            do {
                image(sought, changes.get(done).before());
                image(set, changes.get(done++).after());
            } while (done < changes.size()
                    && !single
                    && events.length() < Math.min(FULL_BYTES, pipe.longestPacket() / 8));
            end(start);
            send(table, single ? first.before() : null);
        }
    }

    /** MySQL 8.0 computes a generated key anew before it looks for the row, so it needs the other columns too. */
    private List<Column> identifying(Table table) {
        if (!table.hasKey()) {
            return mariaDb ? table.columns() : table.written();
        }
        List<Column> key = table.keyColumns();
        return mariaDb || key.stream().noneMatch(column -> column.is(Column.Trait.GENERATED))
                ? key
                : Stream.concat(key.stream(), table.written().stream())
                        .distinct()
                        .toList();
    }

    /** MariaDB does not compute generated columns for an event, as MySQL does. */
    private List<Column> assigned(Table table, @Nullable Row after) throws Stop {
        if (!mariaDb || after == null) {
            return table.written();
        }
        for (Column column : table.columns()) {
            if (column.is(Column.Trait.GENERATED) && after.isAbsent(column.index())) {
                throw new Stop(table + " has triggers, and the generated column " + column
                        + " that the source's rows do not give. Define it alike at both sites, or make each trigger skip the link, with this as its body: "
                        + guard.around("<the present body>"));
            }
        }
        return table.columns();
    }

    private void send(Table table, @Nullable Row sought) throws SQLException, Stop {
        // An event leaves its time in the session, where it would become the time of later commits.
        pipe.add(
                new Request(statement(), false, answered -> {
                    try {
                        answered.affected();
                    } catch (SQLException failure) {
                        if (failure.getErrorCode() == ROW_NOT_FOUND && sought != null) {
                            throw RowWriter.missing(table, sought);
                        }
                        throw failure;
                    }
                }),
                "SET timestamp = DEFAULT");
    }

    private static List<Column> present(List<Column> columns, @Nullable Row row) {
        return columns.stream()
                .filter(column -> row != null && !row.isAbsent(column.index()))
                .sorted(Comparator.comparingInt(Column::index))
                .toList();
    }

    private void tableMap(Table table) {
        int start = begin(TABLE_MAP);
        events.littleEndian(TABLE_ID, 6).littleEndian(mariaDb ? TABLE_FLAGS : 1, 2);
        for (String name : List.of(table.name().schema(), table.name().name())) {
            byte[] bytes = name.getBytes(UTF_8);
            events.add(bytes.length).add(bytes).add(0);
        }
        events.packed(table.columns().size());
        var details = new Buffer();
        table.columns().forEach(column -> Encoder.type(column.type(), events, details));
        events.packed(details.length()).add(details.take());
        bits(table.columns(), column -> column.is(Column.Trait.NULLABLE));
        table.columns().stream()
                .map(Column::type)
                .filter(type -> type.kind() == Kind.VECTOR)
                .forEach(type -> details.packed((int) type.size() / Float.BYTES));
        if (details.length() > 0) {
            events.add(VECTOR_DIMENSIONS).packed(details.length()).add(details.take());
        }
        end(start);
    }

    private void image(List<Column> columns, @Nullable Row row) {
        if (row != null) {
            bits(columns, column -> row.get(column.index()) == null);
            for (Column column : columns) {
                byte[] value = row.get(column.index());
                if (value != null) {
                    Encoder.value(column.type(), value, events);
                }
            }
        }
    }

    private void bits(List<Column> columns, Predicate<Column> isSet) {
        for (int from = 0; from < columns.size(); from += 8) {
            int bits = 0;
            for (int i = from; i < Math.min(from + 8, columns.size()); i++) {
                bits |= isSet.test(columns.get(i)) ? 1 << (i - from) : 0;
            }
            events.add(bits);
        }
    }

    /** Returns where the event starts. The target logs the rows under this server id, so it is the target's own. */
    private int begin(int type) {
        int start = events.length();
        events.littleEndian(Instant.now().getEpochSecond(), 4)
                .add(type)
                .littleEndian(serverId, 4)
                .repeat(0, HEADER - LENGTH_AT);
        return start;
    }

    private void end(int start) {
        events.overwrite(start + LENGTH_AT, (long) events.length() - start, 4);
    }

    private byte[] statement() {
        byte[] encoded = Base64.getEncoder().encode(events.take());
        byte[] opening = "BINLOG '".getBytes(US_ASCII);
        byte[] sql = Arrays.copyOf(opening, opening.length + encoded.length + 1);
        System.arraycopy(encoded, 0, sql, opening.length, encoded.length);
        sql[sql.length - 1] = '\'';
        return sql;
    }
}
