package io.bdrproxy.replicator.write;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Removes many rows from a table that has no index in two scans, where each would take one of its own. The server finds
 * them by a weak hash, so none is deleted until what it found has been compared with what is wanted.
 */
final class Sweep {
    /** With fewer, the scans for single rows, which hash nothing, take less. */
    private static final int WORTH_A_SWEEP = 10;

    /** Keeps the sum over the widest table below 2^63. */
    private static final int FACTOR_BITS = 18;

    private final Pipe pipe;
    private final Statements statements;

    Sweep(Pipe pipe, Statements statements) {
        this.pipe = pipe;
        this.statements = statements;
    }

    /** An update becomes a delete and an insert, which would lose the values of columns that its images lack. */
    static boolean suits(Table table, List<Change> changes) {
        return !table.hasIndex()
                && !hashed(table).isEmpty()
                && changes.stream().filter(change -> change.before() != null).count() >= WORTH_A_SWEEP
                && changes.stream().allMatch(table::isWhole);
    }

    /** Leaves the table with the rows that it would have after these changes. */
    void write(Table table, List<Change> changes) throws SQLException, Stop {
        List<Row> removed = new ArrayList<>();
        var added = new Bag(table);
        for (Change change : changes) {
            Row before = change.before();
            if (before != null && !added.remove(before)) {
                removed.add(before);
            }
            if (change.after() != null) {
                added.add(change.after());
            }
        }
        // A hash is spelt in up to 20 bytes.
        int most = Math.max(1, pipe.longestPacket() / 80);
        for (int from = 0; from < removed.size(); from += most) {
            remove(table, removed.subList(from, Math.min(removed.size(), from + most)));
        }
        statements.insert(table, added.all());
    }

    private void remove(Table table, List<Row> rows) throws SQLException, Stop {
        var wanted = new Bag(table);
        rows.forEach(wanted::add);
        // With no index there is one order to scan in, and the first scan locks all that it passes.
        String found = table.name().quoted() + " WHERE " + wanted.condition() + " LIMIT " + rows.size();
        List<Row> present = new ArrayList<>();
        pipe.add(Statements.selection(table) + found + " FOR UPDATE", present::addAll);
        pipe.flush();
        if (present.size() == rows.size() && present.stream().allMatch(wanted::remove)) {
            pipe.add("DELETE FROM " + found);
        } else {
            statements.delete(table, rows);
        }
    }

    /** The servers spell the other kinds in ways of their own. */
    private static List<Column> hashed(Table table) {
        return table.written().stream()
                .filter(column ->
                        !column.type().kind().isFloating() && column.type().kind() != Kind.JSON)
                .toList();
    }

    /** Rows, of which several may be equal, under the hash that the server computes too. */
    private static final class Bag {
        private final Table table;
        private final List<Column> columns;
        private final Map<Long, List<Row>> byHash = new LinkedHashMap<>();
        private final CRC32 checksum = new CRC32();

        Bag(Table table) {
            this.table = table;
            columns = hashed(table);
        }

        void add(Row row) {
            byHash.computeIfAbsent(hash(row), absent -> new ArrayList<>(1)).add(row);
        }

        /** Removes one that equals this one, and says whether there was any. */
        boolean remove(Row row) {
            List<Row> alike = byHash.getOrDefault(hash(row), List.of());
            for (int i = alike.size() - 1; i >= 0; i--) {
                if (table.same(alike.get(i), row)) {
                    alike.remove(i);
                    return true;
                }
            }
            return false;
        }

        List<Row> all() {
            return byHash.values().stream().flatMap(List::stream).toList();
        }

        String condition() {
            return columns.stream()
                            .map(column -> "IFNULL(CRC32(" + column.select() + "), 0) * " + factor(column))
                            .collect(joining(" + "))
                    + byHash.keySet().stream().map(String::valueOf).collect(joining(",", " IN (", ")"));
        }

        private long hash(Row row) {
            long sum = 0;
            for (Column column : columns) {
                byte[] value = row.get(column.index());
                if (value != null) {
                    checksum.reset();
                    checksum.update(value);
                    sum += checksum.getValue() * factor(column);
                }
            }
            return sum;
        }

        private static long factor(Column column) {
            return (((column.index() + 1) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - FACTOR_BITS)) | 1;
        }
    }
}
