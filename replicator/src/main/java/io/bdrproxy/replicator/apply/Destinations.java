package io.bdrproxy.replicator.apply;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.ddl.AddedColumns;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Mapping;
import io.bdrproxy.replicator.table.Redefined;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Which table of the target each event goes to, and into which columns. */
final class Destinations {
    record Destination(Table table, Mapping mapping) {}

    /** Brings the reader of the target's log up to the present. */
    @FunctionalInterface
    interface CatchUp {
        void run() throws SQLException, Stop;
    }

    private final Target target;
    private final LocalWrites local;
    private final CatchUp catchUp;
    private final Tables tables;
    private final Map<Layout, Optional<Destination>> known = new WeakHashMap<>();

    Destinations(Target target, LocalWrites local, CatchUp catchUp) {
        this.target = target;
        this.local = local;
        this.catchUp = catchUp;
        this.tables = new Tables(target.pipe(), target.serviceUser(), target.login());
    }

    /** Empty for a sequence, which each site counts for itself. */
    Optional<Destination> of(Layout layout) throws SQLException, Stop {
        Optional<Destination> destination = known.get(layout);
        if (destination == null) {
            destination = find(layout);
            known.put(layout, destination);
        }
        return destination;
    }

    private Optional<Destination> find(Layout layout) throws SQLException, Stop {
        Table table = tables.find(layout.name())
                .orElseThrow(() -> new Stop(
                        "the table " + layout.name() + " is missing here. Create it, or exclude it from the link"));
        if (table.isSequence()) {
            return Optional.empty();
        }
        table.requireWritable();
        return Optional.of(new Destination(table, Mapping.of(layout, table, column -> fill(table, column))));
    }

    /** The source has not added the column yet. When it does, its rows get what ours got. */
    private byte @Nullable [] fill(Table table, Column column) throws SQLException, Stop {
        catchUp.run();
        Optional<LoggedStatement> adding = local.adding(table.name(), column.name());
        return adding.isEmpty() ? Row.ABSENT : AddedColumns.valueGiven(adding.get(), table, column, target.login());
    }

    Optional<Table> table(ObjectName name) throws SQLException {
        return tables.find(name);
    }

    /** The tables into which a change to this one can cascade. */
    Set<ObjectName> descendants(Table table) throws SQLException {
        Set<ObjectName> found = new HashSet<>(table.children());
        Deque<ObjectName> unvisited = new ArrayDeque<>(found);
        while (!unvisited.isEmpty()) {
            for (ObjectName child :
                    tables.find(unvisited.pop()).map(Table::children).orElse(List.of())) {
                if (found.add(child)) {
                    unvisited.push(child);
                }
            }
        }
        return found;
    }

    /** Forgets the tables whose DDL has been read since they were learnt, and says whether there were any. */
    boolean refresh() {
        Redefined redefined = local.takeRedefined();
        forget(redefined);
        return !redefined.isNone();
    }

    void forget(Redefined redefined) {
        tables.forget(redefined);
        if (!redefined.isNone()) {
            known.clear();
        }
    }
}
