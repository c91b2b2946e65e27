package io.bdrproxy.replicator.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Reference;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Rows written with INSERT, UPDATE and DELETE. */
final class Statements {
    private static final byte[] DEFAULT = "DEFAULT".getBytes(US_ASCII);

    private final Pipe pipe;
    private final Draft draft;
    private final Conditions conditions;

    Statements(Pipe pipe) {
        this.pipe = pipe;
        draft = new Draft(pipe);
        conditions = new Conditions(draft);
    }

    void lock(Table table, List<Row> keys, Consumer<List<Row>> found) throws SQLException, Stop {
        String opening = selection(table) + Conditions.byKey(table);
        long[] room = {Runtime.getRuntime().maxMemory() / 2};
        for (int done = 0; done < keys.size(); ) {
            draft.begin(table).add(opening);
            done += conditions.keys(table, keys.subList(done, keys.size()));
            draft.sql().add(" FOR UPDATE");
            draft.send(true, answered -> {
                for (Row row : answered.rows()) {
                    room[0] -= row.bytes();
                }
                if (room[0] < 0) {
                    throw Pipe.heapTooSmall();
                }
                found.accept(answered.rows());
            });
        }
    }

    List<Row> parentsOf(Table parent, Reference reference, List<Row> children) throws SQLException, Stop {
        List<Row> found = new ArrayList<>();
        for (int done = 0; done < children.size(); ) {
            draft.begin(parent).add(selection(parent) + parent.name().quoted());
            done += conditions.parents(parent, reference, children.subList(done, children.size()));
            draft.sql().add(" LOCK IN SHARE MODE");
            draft.send(true, answered -> found.addAll(answered.rows()));
        }
        pipe.flush();
        return found;
    }

    static String selection(Table table) {
        return table.columns().stream().map(Column::select).collect(joining(",", "SELECT ", " FROM "));
    }

    boolean lockIfVacant(Table table, List<Row> keys) throws SQLException, Stop {
        Column id = table.keyColumns().getFirst();
        long flip = id.type().unsigned() ? Long.MIN_VALUE : 0;
        Comparator<byte[]> order = Comparator.comparingLong(value -> Buffer.parse(value) ^ flip);
        List<byte[]> ids =
                keys.stream().map(row -> requireNonNull(row.get(id.index()))).toList();
        draft.begin(table)
                .add("SELECT 1 FROM " + Conditions.byKey(table) + " WHERE " + id.quoted() + " BETWEEN ")
                .add(Collections.min(ids, order))
                .add(" AND ")
                .add(Collections.max(ids, order))
                .add(" LIMIT 1 FOR UPDATE");
        List<Row> found = new ArrayList<>();
        draft.send(true, answered -> found.addAll(answered.rows()));
        pipe.flush();
        return found.isEmpty();
    }

    void insert(Table table, List<Row> rows) throws SQLException, Stop {
        insert(table, table.written(), rows, "");
    }

    private void insert(Table table, List<Column> columns, List<Row> rows, String ending) throws SQLException, Stop {
        String opening = columns.stream()
                .map(Column::quoted)
                .collect(joining(",", "INSERT INTO " + table.name().quoted() + " (", ") VALUES "));
        for (int done = 0; done < rows.size(); ) {
            Buffer sql = draft.begin(table).add(opening);
            values(columns, rows.get(done++));
            while (done < rows.size() && !draft.isFull()) {
                sql.add(',');
                values(columns, rows.get(done++));
            }
            sql.add(ending);
            draft.send();
        }
    }

    private void values(List<Column> columns, Row row) throws SQLException, Stop {
        Buffer sql = draft.sql().add('(');
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (i > 0) {
                sql.add(',');
            }
            if (row.isAbsent(column.index())) {
                sql.add(DEFAULT);
            } else {
                draft.stored(column, row.get(column.index()));
            }
        }
        sql.add(')');
    }

    /** The images after all lack the same columns. Those that no row changes are not sent, where that is safe. */
    void overwrite(Table table, List<Change> changes) throws SQLException, Stop {
        List<Row> rows =
                changes.stream().map(change -> requireNonNull(change.after())).toList();
        List<Column> sent = new ArrayList<>();
        var assignments = new StringJoiner(",", " ON DUPLICATE KEY UPDATE ", "").setEmptyValue("");
        for (Column column : table.written()) {
            boolean absent = rows.getFirst().isAbsent(column.index());
            if (absent && !table.ignoresDefaultOf(column)) {
                for (Change change : changes) {
                    update(table, change);
                }
                return;
            }
            boolean changed = changes.stream().anyMatch(change -> changes(column, change));
            if (changed || column.is(Column.Trait.SELF_UPDATING)) {
                assignments.add(
                        column.quoted() + "=" + (changed ? "VALUES(" + column.quoted() + ")" : column.quoted()));
            }
            if (changed || !table.ignoresDefaultOf(column)) {
                sent.add(column);
            }
        }
        if (assignments.length() > 0) {
            insert(table, sent, rows, assignments.toString());
        }
    }

    /** Equal JSON texts may stand for different types, so a document always counts as changed. */
    private static boolean changes(Column column, Change change) {
        Row before = requireNonNull(change.before());
        Row after = requireNonNull(change.after());
        return !after.isAbsent(column.index())
                && (before.isAbsent(column.index())
                        || column.type().kind() == Kind.JSON
                        || !column.same(before, after));
    }

    void update(Table table, Change change) throws SQLException, Stop {
        Row before = requireNonNull(change.before());
        Row after = requireNonNull(change.after());
        Buffer sql = draft.begin(table).add("UPDATE " + Conditions.byKey(table));
        String separator = " SET ";
        for (Column column : table.written()) {
            sql.add(separator + column.quoted() + "=");
            if (after.isAbsent(column.index())) {
                // Naming it keeps ON UPDATE from firing.
                sql.add(column.quoted());
            } else {
                draft.stored(column, after.get(column.index()));
            }
            separator = ",";
        }
        if (table.hasKey()) {
            conditions.keys(table, List.of(before));
            draft.send();
        } else {
            sendForExactly(table, before);
        }
    }

    void delete(Table table, List<Row> rows) throws SQLException, Stop {
        for (int done = 0; done < rows.size(); ) {
            draft.begin(table).add("DELETE FROM " + table.name().quoted());
            if (table.hasKey()) {
                int count = conditions.keys(table, rows.subList(done, table.deletesInOrder() ? done + 1 : rows.size()));
                // DELETE obeys no index hint on both kinds of server. An order and a limit keep it from a scan too.
                draft.sql()
                        .add(table.keyColumns().stream()
                                .map(Column::quoted)
                                .collect(joining(",", " ORDER BY ", " LIMIT " + count)));
                draft.send();
                done += count;
            } else {
                sendForExactly(table, rows.get(done++));
            }
        }
    }

    private void sendForExactly(Table table, Row row) throws SQLException, Stop {
        conditions.whole(table, row);
        draft.send(false, answered -> {
            if (answered.affected() != 1) {
                throw RowWriter.missing(table, row);
            }
        });
    }
}
