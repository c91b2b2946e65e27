package io.bdrproxy.plugins.rewrite;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A table as the target has it.
 *
 * @param lines each column, index and constraint of SHOW CREATE TABLE, and last its options
 */
record Table(
        String schema,
        String name,
        String collation,
        String rowFormat,
        List<Column> columns,
        List<Index> indexes,
        List<Words> lines) {
    /** @param primary whether it is in the primary key, or in the unique key that stands in for one */
    record Column(String name, String typeName, Type type, String extra, boolean primary) {
        boolean zeroFilled() {
            return typeName.contains("zerofill");
        }

        boolean updatesItself() {
            return extra.contains("on update");
        }

        boolean isVirtual() {
            return extra.contains("virtual generated");
        }

        boolean isComputed() {
            return isVirtual() || extra.contains("stored generated") || extra.contains("auto_increment");
        }
    }

    private static final String ABOUT = " WHERE table_schema = ? AND table_name = ?";

    static Table read(Target target, String schema, String name) throws SQLException, Unsafe {
        List<List<String>> found = target.rows(
                "SELECT table_collation, row_format, engine, table_type FROM information_schema.tables" + ABOUT,
                schema,
                name);
        Unsafe.when(found.size() != 1, "it cannot find the table " + schema + "." + name);
        List<String> facts = found.getFirst();
        Unsafe.when(
                !facts.subList(2, 4).equals(List.of("InnoDB", "BASE TABLE")), name + " is not a plain InnoDB table");
        List<Column> columns = new ArrayList<>();
        for (List<String> row : target.rows(
                "SELECT column_name, column_type, collation_name, extra, column_key FROM information_schema.columns"
                        + ABOUT + " ORDER BY ordinal_position",
                schema,
                name)) {
            columns.add(new Column(
                    row.get(0),
                    row.get(1),
                    Type.read(Words.of(row.get(1), ""), row.get(2)),
                    row.get(3).toLowerCase(Locale.ROOT),
                    row.get(4).equals("PRI")));
        }
        Words created = Words.of(
                target.rows("SHOW CREATE TABLE " + quoted(schema, name))
                        .getFirst()
                        .get(1),
                "");
        int body = created.find("(");
        List<Words> lines = new ArrayList<>(created.inside(body));
        List<Index> indexes = new ArrayList<>();
        for (Words line : lines) {
            if (line.is(0, "PRIMARY", "UNIQUE", "KEY", "FULLTEXT", "SPATIAL")) {
                indexes.add(Index.read(line));
            }
        }
        lines.add(created.from(body + 1));
        return new Table(schema, name, facts.get(0), facts.get(1), columns, indexes, lines);
    }

    private static String quoted(String schema, String name) {
        return Words.quote(schema) + "." + Words.quote(name);
    }

    String quoted() {
        return quoted(schema, name);
    }

    Optional<Column> column(String wanted) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(wanted))
                .findFirst();
    }

    /** The index in whose order the rows are stored. */
    Optional<Index> key() {
        return indexes.stream()
                .filter(index -> index.isUnique()
                        && index.parts().stream()
                                .allMatch(part -> column(part.column())
                                        .filter(Column::primary)
                                        .isPresent()))
                .findFirst();
    }

    List<Column> keyColumns() {
        return key().stream()
                .flatMap(index -> index.parts().stream())
                .flatMap(part -> column(part.column()).stream())
                .toList();
    }
}
