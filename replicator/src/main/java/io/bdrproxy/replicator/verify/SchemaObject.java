package io.bdrproxy.replicator.verify;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.TableFilter;
import java.util.Comparator;

/**
 * Something that has a definition.
 *
 * @param kind {@code schema}, {@code table} (views too), {@code procedure} and so on
 */
record SchemaObject(ObjectName name, String kind) {
    static final Comparator<SchemaObject> ORDER = Comparator.comparing(
                    (SchemaObject item) -> item.name().schema())
            .thenComparing(item -> item.name().name())
            .thenComparing(SchemaObject::kind);

    boolean isSchema() {
        return kind.equals("schema");
    }

    boolean isRoutine() {
        return !isSchema() && !kind.equals("table");
    }

    boolean isIn(TableFilter filter) {
        return isSchema() ? filter.carriesSchema(name.schema()) : filter.carries(name);
    }

    @Override
    public String toString() {
        return isSchema() ? name.schema() : isRoutine() ? kind + " " + name : name.toString();
    }
}
