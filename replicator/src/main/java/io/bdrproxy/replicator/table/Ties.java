package io.bdrproxy.replicator.table;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A server's foreign keys by table. All are read once, and after DDL only those that it may have changed. */
final class Ties {
    private final boolean ignoresCase;
    /** Each table's keys, as a child and as a parent. */
    private final Map<ObjectName, List<ForeignKey>> byTable = new HashMap<>();

    Ties(Pipe pipe) throws SQLException {
        ignoresCase = Queries.list(pipe.connection(), "SELECT @@lower_case_table_names", row -> row.getInt(1))
                        .getFirst()
                != 0;
        ForeignKey.all(pipe.connection(), pipe.server().mariaDb()).forEach(key -> add(folded(key)));
    }

    ObjectName folded(ObjectName name) {
        return ignoresCase
                ? new ObjectName(
                        name.schema().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
                : name;
    }

    List<ForeignKey> of(ObjectName table) {
        return byTable.getOrDefault(table, List.of());
    }

    boolean ordersDeletes(ObjectName table) {
        return ForeignKey.ordersDeletes(table, byTable);
    }

    /** What {@link #reread} has found. */
    enum Outcome {
        SAME,
        CHANGED,
        /** Only reading all the keys again can tell. */
        UNKNOWN
    }

    /** Reads the keys of these tables, and of their children, which follow a parent's new name and columns. */
    Outcome reread(Pipe pipe, Set<ObjectName> tables) throws SQLException {
        List<ObjectName> children = new ArrayList<>();
        for (ObjectName table : tables) {
            children.add(folded(table));
            of(folded(table)).forEach(key -> children.add(key.child()));
        }
        Redefined affected = Redefined.of(children);
        if (affected.all()) {
            return Outcome.UNKNOWN;
        }
        Outcome outcome = Outcome.SAME;
        for (ObjectName child : affected.tables()) {
            Optional<List<ForeignKey>> found =
                    ForeignKey.of(child, pipe.connection(), pipe.server().mariaDb());
            if (found.isEmpty()) {
                return Outcome.UNKNOWN;
            }
            List<ForeignKey> now = found.get().stream().map(this::folded).toList();
            List<ForeignKey> before =
                    of(child).stream().filter(key -> key.child().equals(child)).toList();
            if (!Set.copyOf(now).equals(Set.copyOf(before))) {
                before.forEach(this::remove);
                now.forEach(this::add);
                outcome = Outcome.CHANGED;
            }
        }
        return outcome;
    }

    private void add(ForeignKey key) {
        ends(key)
                .forEach(table -> byTable.computeIfAbsent(table, first -> new ArrayList<>())
                        .add(key));
    }

    private void remove(ForeignKey key) {
        ends(key)
                .forEach(table -> byTable.computeIfPresent(table, (same, keys) -> {
                    keys.remove(key);
                    return keys.isEmpty() ? null : keys;
                }));
    }

    private static Stream<ObjectName> ends(ForeignKey key) {
        return Stream.of(key.child(), key.parent()).distinct();
    }

    private ForeignKey folded(ForeignKey key) {
        return new ForeignKey(
                key.name(),
                folded(key.child()),
                key.column(),
                folded(key.parent()),
                key.parentColumn(),
                key.cascades(),
                key.followsUpdate(),
                key.restrictsDelete());
    }
}
