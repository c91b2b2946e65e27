package io.bdrproxy.plugins.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;

/** Looks for a row that would not survive the copy. */
record Misfits(Target target, Table table, List<Copy> copies) {
    private static final int SHOWN_CHARACTERS = 80;

    /** @param built the indexes to come, with the passing names of the columns */
    void requireNone(List<Index> built) throws SQLException, Unsafe {
        for (Copy copy : copies) {
            List<String> rows = target.column("SELECT " + describe(copy.old()) + " FROM " + table.quoted() + " WHERE "
                    + copy.misfit() + " LIMIT 1");
            if (!rows.isEmpty()) {
                throw new Unsafe(
                        "in the row (" + rows.getFirst() + "), " + copy.old().name() + " would not fit "
                                + copy.definition().words()
                                + " as it is. Give it here the value that the source's ALTER gave it, and RESUME");
            }
        }
        for (Index index : built) {
            if (index.isUnique()) {
                requireDistinct(index);
            }
        }
    }

    private void requireDistinct(Index index) throws SQLException, Unsafe {
        List<String> values = index.parts().stream().map(this::value).toList();
        String row = describe(table.columns().getFirst());
        List<List<String>> clashes = target.rows("SELECT MIN(" + row + "), MAX(" + row + ") FROM " + table.quoted()
                + values.stream().map(value -> value + " IS NOT NULL").collect(joining(" AND ", " WHERE ", ""))
                + " GROUP BY " + String.join(", ", values) + " HAVING COUNT(*) > 1 LIMIT 1");
        if (!clashes.isEmpty()) {
            throw new Unsafe(
                    "the rows (" + String.join(") and (", clashes.getFirst()) + ") would clash in " + index.head());
        }
    }

    private String value(Index.Part part) {
        String whole = copies.stream()
                .filter(copy -> copy.passing().equals(part.column()))
                .map(copy -> copy.conversion().value())
                .findFirst()
                .orElse(Words.quote(part.column()));
        return part.prefix() == 0 ? whole : "LEFT(" + whole + ", " + part.prefix() + ")";
    }

    /** An expression that names a row by its key, or else by that column. */
    private String describe(Table.Column otherwise) {
        List<Table.Column> key = table.keyColumns();
        return (key.isEmpty() ? List.of(otherwise) : key)
                .stream().map(Misfits::show).collect(joining(", ', ', ", "CONCAT(", ")"));
    }

    private static String show(Table.Column column) {
        String name = Words.quote(column.name());
        String value = column.type().family().isBytes() ? "CONCAT('0x', HEX(" + name + "))" : name;
        return "_utf8mb4 X'" + HexFormat.of().formatHex((column.name() + " = ").getBytes(UTF_8))
                + "', IFNULL(LEFT(CONVERT(" + value + " USING utf8mb4), " + SHOWN_CHARACTERS + "), 'NULL')";
    }
}
