package io.bdrproxy.replicator.value;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The columns that a table had when its rows were logged. It is compared by identity. */
public final class Layout {
    /** One column. */
    public record Field(String name, Type type, boolean nullable) {}

    private final ObjectName name;
    private final List<Field> fields;
    private final List<Integer> key;
    private final Map<String, Integer> positions = new HashMap<>();

    Layout(ObjectName name, List<Field> fields, List<Integer> key) {
        this.key = List.copyOf(key);
        this.name = name;
        this.fields = List.copyOf(fields);
        for (int i = 0; i < fields.size(); i++) {
            positions.put(folded(fields.get(i).name()), i);
        }
    }

    /** One spelling for the names that the servers take for the same column. */
    public static String folded(String column) {
        return column.toLowerCase(Locale.ROOT);
    }

    public ObjectName name() {
        return name;
    }

    public List<Field> fields() {
        return fields;
    }

    /** -1 if there is no such column. */
    public int indexOf(String column) {
        return positions.getOrDefault(folded(column), -1);
    }

    /** The places of the primary key's columns. */
    public List<Integer> key() {
        return key;
    }
}
