package io.bdrproxy.plugins.rewrite;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.plugins.rewrite.Type.Family;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Cuts a table into ranges of its key. */
final class Chunks {
    /** The link keeps the whole replacement in its row, and so logs it with every step. */
    private static final int MOST = 200;

    private static final int MOST_CHARACTERS = 200_000;

    private Chunks() {}

    /** WHERE clauses that between them take each row once; a single empty one for a small table. */
    static List<String> of(Target target, Table table, int fewestRows) throws SQLException, Unsafe {
        long count = Long.parseLong(
                target.column("SELECT COUNT(*) FROM " + table.quoted()).getFirst());
        long rows = Math.max(fewestRows, Math.ceilDiv(count, MOST));
        if (count <= rows) {
            return List.of("");
        }
        List<Table.Column> key =
                table.keyColumns().stream().takeWhile(Chunks::hasOrder).toList();
        Unsafe.when(
                key.isEmpty(),
                table.name() + " has " + count
                        + " rows, and no primary key by which to copy them in chunks. With a chunk_rows that large, one statement would copy them");
        List<String> names =
                key.stream().map(column -> Words.quote(column.name())).toList();
        String query = key.stream().map(Chunks::literal).collect(joining(", ", "SELECT ", " FROM " + table.quoted()));
        List<String> beyond = new ArrayList<>();
        List<String> upTo = new ArrayList<>();
        for (long passed = rows; passed < count; passed += rows) {
            String where = beyond.isEmpty() ? "" : " WHERE " + beyond.getLast();
            for (List<String> bound : target.rows(
                    query + where + " ORDER BY " + String.join(", ", names) + " LIMIT 1 OFFSET " + (rows - 1))) {
                beyond.add(compare(names, bound, ">", ">"));
                upTo.add(compare(names, bound, "<", "<="));
            }
        }
        return ranges(beyond, upTo);
    }

    /** Long keys make for fewer chunks. */
    private static List<String> ranges(List<String> beyond, List<String> upTo) {
        int stride = Math.max(
                1, Math.ceilDiv(2 * beyond.stream().mapToInt(String::length).sum(), MOST_CHARACTERS));
        List<String> ranges = new ArrayList<>();
        String start = "TRUE";
        for (int i = stride - 1; i < beyond.size(); i += stride) {
            ranges.add(" WHERE " + start + " AND " + upTo.get(i));
            start = beyond.get(i);
        }
        ranges.add(" WHERE " + start);
        return ranges;
    }

    /** MariaDB uses no index to compare rows. */
    private static String compare(List<String> names, List<String> bound, String sign, String lastSign) {
        String condition = names.getLast() + " " + lastSign + " " + bound.getLast();
        for (int i = names.size() - 2; i >= 0; i--) {
            condition =
                    "(%1$s %2$s %3$s OR (%1$s = %3$s AND %4$s))".formatted(names.get(i), sign, bound.get(i), condition);
        }
        return condition;
    }

    /** Whether it compares with its printed value as it sorts. */
    private static boolean hasOrder(Table.Column column) {
        Family family = column.type().family();
        return family == Family.OTHER
                ? column.typeName().matches("uuid|inet[46]|year.*")
                : family != Family.ENUM && !family.isFloating();
    }

    /** An expression that prints the value as a literal for every sql_mode. */
    private static String literal(Table.Column column) {
        String name = Words.quote(column.name());
        if (column.type().takesPrefix()) {
            return "CONCAT('_" + column.type().characterSet() + " X''', HEX(" + name + "), '''')";
        }
        return column.type().family().isNumber() ? "CONCAT(" + name + ")" : "CONCAT('''', " + name + ", '''')";
    }
}
