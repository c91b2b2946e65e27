package io.bdrproxy.replicator.table;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key, as its child has it.
 *
 * @param columns the child's, by the folded name of the parent's column that each refers to
 */
public record Reference(ObjectName parent, Map<String, Column> columns) {
    static List<Reference> of(Stream<ForeignKey> parts, List<Column> childColumns) {
        Map<String, Reference> byName = new LinkedHashMap<>();
        parts.forEach(part -> {
            Reference reference =
                    byName.computeIfAbsent(part.name(), name -> new Reference(part.parent(), new HashMap<>()));
            childColumns.stream()
                    .filter(column -> Layout.folded(column.name()).equals(Layout.folded(part.column())))
                    .forEach(column -> reference.columns.put(Layout.folded(part.parentColumn()), column));
        });
        return List.copyOf(byName.values());
    }

    /** Whether a child's values give its parent's key. */
    public boolean namesKeyOf(Table parentTable) {
        return parentTable.keyColumns().stream().allMatch(key -> columns.containsKey(Layout.folded(key.name())));
    }

    /** A row of the parent that holds only the key to which the child refers; empty unless it names a whole key. */
    public Optional<Row> keyIn(Table parentTable, Row child) {
        byte[] @Nullable [] values = new byte[parentTable.columns().size()][];
        for (Column key : parentTable.keyColumns()) {
            Column own = columns.get(Layout.folded(key.name()));
            if (own == null || child.get(own.index()) == null || child.isAbsent(own.index())) {
                return Optional.empty();
            }
            values[key.index()] = child.get(own.index());
        }
        return parentTable.hasKey() ? Optional.of(new Row(values)) : Optional.empty();
    }
}
