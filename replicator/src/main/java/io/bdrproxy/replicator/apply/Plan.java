package io.bdrproxy.replicator.apply;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.RowWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into few statements with the same result. Four kinds can leave the source's order:
 *
 * <ul>
 *   <li>An update that touches no unique or foreign key goes first, or into the row's last write.
 *   <li>A delete from a table that nothing refers to goes first: it can only make room.
 *   <li>An insert joins its table's earlier ones, unless it would pass an insert into a parent or any other write.
 *   <li>A table with no index has no ties to others, so its changes stay together.
 * </ul>
 *
 * <p>A hopeful plan treats an update of a second unique key as one of the first kind. If that succeeds the rows are the
 * same, but it fails where a value is taken before the row that had it has let go.
 */
final class Plan {
    /** A write of one row. With neither image it has been called off. */
    static final class Write {
        private @Nullable Row before;
        private @Nullable Row after;
        private final boolean early;

        private Write(@Nullable Row before, @Nullable Row after, boolean early) {
            this.before = before;
            this.after = after;
            this.early = early;
        }
    }

    private enum Verb {
        INSERT,
        UPDATE,
        DELETE
    }

    private record Run(Table table, Verb verb, boolean checksForeignKeys, List<Write> writes) {}

    private final Map<Table, List<Write>> early = new LinkedHashMap<>();
    private final Map<Table, List<Change>> unindexed = new LinkedHashMap<>();
    private final List<Run> runs = new ArrayList<>();

    /** The runs that an insert may still join. */
    private final Map<ObjectName, Integer> open = new HashMap<>();

    private final boolean hopeful;

    Plan(boolean hopeful) {
        this.hopeful = hopeful;
    }

    /** Makes the slot hold that row, or none. */
    void set(Slot slot, @Nullable Row next, boolean checks) {
        Table table = slot.table;
        Row row = slot.row;
        Write last = slot.last;
        slot.row = next;
        if (row == null) {
            if (next == null) {
                return;
            }
            if (last != null
                    && last.early
                    && last.before != null
                    && standsAlone(table)
                    && table.sameTies(last.before, next)) {
                last.after = next;
            } else {
                slot.last = insert(table, next, checks);
            }
        } else if (next == null ? table.children().isEmpty() : mayGoEarly(table, row, next)) {
            if (last == null) {
                slot.last = new Write(row, next, true);
                early.computeIfAbsent(table, absent -> new ArrayList<>()).add(slot.last);
            } else if (next != null || last.early || last.before == null) {
                last.after = next;
            } else {
                slot.last = inOrder(table, row, null, checks);
            }
        } else {
            slot.last = inOrder(table, row, next, checks);
        }
    }

    /** Changes a row's key, as an update does, so that foreign keys follow. */
    void move(Slot from, Slot to, Row next, boolean checks) {
        to.last = inOrder(from.table, requireNonNull(from.row), next, checks);
        to.row = next;
        from.last = null;
        from.row = null;
    }

    /** For a table with no key. */
    void append(Table table, Change change, boolean checks) {
        Row before = change.before();
        if (!table.hasIndex()) {
            unindexed.computeIfAbsent(table, absent -> new ArrayList<>()).add(change);
        } else if (before == null) {
            insert(table, requireNonNull(change.after()), checks);
        } else {
            inOrder(table, before, change.after(), checks);
        }
    }

    private boolean mayGoEarly(Table table, Row row, Row next) {
        return hopeful ? table.sameRelatives(row, next) : table.sameTies(row, next);
    }

    private static boolean standsAlone(Table table) {
        return !table.hasOtherUniqueKey()
                && table.parents().isEmpty()
                && table.children().isEmpty();
    }

    private Write insert(Table table, Row row, boolean checks) {
        Integer own = open.get(table.name());
        boolean joins = own != null && runs.get(own).checksForeignKeys() == checks;
        for (ObjectName parent : table.parents()) {
            joins = joins && own != null && open.getOrDefault(parent, -1) <= own;
        }
        if (own == null || !joins) {
            own = runs.size();
            open.put(table.name(), own);
            runs.add(new Run(table, Verb.INSERT, checks, new ArrayList<>()));
        }
        var write = new Write(null, row, false);
        runs.get(own).writes().add(write);
        return write;
    }

    private Write inOrder(Table table, Row before, @Nullable Row after, boolean checks) {
        open.clear();
        Verb verb = after == null ? Verb.DELETE : Verb.UPDATE;
        Run last = runs.isEmpty() ? null : runs.getLast();
        // One DELETE takes rows in an order of its own.
        if (last == null
                || !last.table().equals(table)
                || last.verb() != verb
                || last.checksForeignKeys() != checks
                || table.deletesInOrder()) {
            last = new Run(table, verb, checks, new ArrayList<>());
            runs.add(last);
        }
        var write = new Write(before, after, false);
        last.writes().add(write);
        return write;
    }

    void writeTo(RowWriter writer) throws SQLException, Stop {
        for (Map.Entry<Table, List<Write>> writes : early.entrySet()) {
            writeEarly(writer, writes.getKey(), writes.getValue());
        }
        for (Map.Entry<Table, List<Change>> changes : unindexed.entrySet()) {
            writer.rewrite(changes.getKey(), changes.getValue());
        }
        for (Run run : runs) {
            writer.checkForeignKeys(run.checksForeignKeys());
            Table table = run.table();
            switch (run.verb()) {
                case INSERT -> writer.insert(table, images(run.writes(), write -> write.after));
                case DELETE -> writer.delete(table, images(run.writes(), write -> write.before));
                case UPDATE ->
                    writer.update(
                            table,
                            run.writes().stream()
                                    .map(write -> new Change(write.before, write.after))
                                    .toList());
            }
        }
    }

    private static void writeEarly(RowWriter writer, Table table, List<Write> writes) throws SQLException, Stop {
        List<Row> deleted = new ArrayList<>();
        List<Change> changed = new ArrayList<>();
        List<Change> rekeyed = new ArrayList<>();
        for (Write write : writes) {
            Row before = requireNonNull(write.before);
            if (write.after == null) {
                deleted.add(before);
            } else {
                (table.sameTies(before, write.after) ? changed : rekeyed).add(new Change(before, write.after));
            }
        }
        if (!deleted.isEmpty()) {
            writer.delete(table, deleted);
        }
        if (!rekeyed.isEmpty()) {
            writer.update(table, rekeyed);
        }
        if (!changed.isEmpty()) {
            if (!table.parents().isEmpty()) {
                // No reference changes, but an upsert would still look for the parent of a row that was loaded without
                // one.
                writer.checkForeignKeys(false);
            }
            writer.overwrite(table, changed);
        }
    }

    private static List<Row> images(List<Write> writes, Function<Write, @Nullable Row> image) {
        return writes.stream().map(image).filter(Objects::nonNull).toList();
    }
}
