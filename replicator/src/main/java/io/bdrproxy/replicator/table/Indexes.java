package io.bdrproxy.replicator.table;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a table's indexes amount to.
 *
 * @param count the unique ones
 * @param columns those that are in any of these
 * @param computed whether one has a part that is an expression or a generated column
 * @param ordinary whether all the indexes, unique or not, are trees over columns
 */
record Indexes(Optional<Key> key, int count, List<Column> columns, boolean computed, boolean any, boolean ordinary) {
    static final Indexes NONE = new Indexes(Optional.empty(), 0, List.of(), false, false, true);

    /** Sites may have made the same indexes in another order, and must choose the same one. */
    private static final Comparator<Key> PREFERENCE = Comparator.comparing((Key key) -> !key.isPrimary())
            .thenComparingInt(key -> key.parts().size())
            .thenComparing(key -> Layout.folded(key.parts().toString()));

    private record Line(String index, boolean unique, String column, int prefix, String type, boolean usable) {}

    static Indexes read(Pipe pipe, ObjectName table, List<Column> all) throws SQLException {
        boolean mariaDb = pipe.server().mariaDb();
        String query = "SELECT INDEX_NAME, NON_UNIQUE, COLUMN_NAME, SUB_PART, INDEX_TYPE, "
                + (mariaDb ? "IGNORED = 'NO'" : "IS_VISIBLE = 'YES'")
                + " FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY SEQ_IN_INDEX";
        List<Line> every = Queries.list(pipe.connection(), query, Indexes::line, table.schema(), table.name());
        Map<String, List<Line>> indexes =
                every.stream().filter(Line::unique).collect(Collectors.groupingBy(Line::index));
        Map<String, Column> byName = all.stream().collect(Collectors.toMap(Column::name, column -> column));
        List<Key> candidates = new ArrayList<>();
        Set<Column> columns = new LinkedHashSet<>();
        boolean computed = false;
        for (List<Line> lines : indexes.values()) {
            List<Key.Part> parts = new ArrayList<>();
            for (Line line : lines) {
                Column column = byName.get(line.column());
                computed |= column == null || column.is(Column.Trait.GENERATED);
                if (column != null) {
                    columns.add(column);
                    // MariaDB cannot look a row up by a long unique hash.
                    if (!column.is(Column.Trait.NULLABLE)
                            && !column.is(Column.Trait.VIRTUAL)
                            && !line.type().equals("HASH")) {
                        parts.add(new Key.Part(column, line.prefix()));
                    }
                }
            }
            if (parts.size() == lines.size()) {
                candidates.add(new Key(
                        lines.getFirst().index(),
                        List.copyOf(parts),
                        lines.getFirst().usable()));
            }
        }
        return new Indexes(
                candidates.stream().min(PREFERENCE),
                indexes.size(),
                List.copyOf(columns),
                computed,
                !every.isEmpty(),
                every.stream()
                        .allMatch(line ->
                                line.type().equals("BTREE") && !line.column().isEmpty()));
    }

    private static Line line(ResultSet row) throws SQLException {
        return new Line(
                row.getString(1),
                row.getInt(2) == 0,
                Objects.toString(row.getString(3), ""),
                row.getInt(4),
                row.getString(5),
                row.getBoolean(6));
    }
}
