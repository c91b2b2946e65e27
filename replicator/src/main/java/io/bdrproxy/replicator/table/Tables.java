package io.bdrproxy.replicator.table;

import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target's tables, each read when it is first wanted. It belongs to one thread, and works inside a transaction. */
public final class Tables {
    private static final String KIND = """
            SELECT TABLE_TYPE, ENGINE, (SELECT TRANSACTIONS FROM information_schema.ENGINES e WHERE e.ENGINE = t.ENGINE)
            FROM information_schema.TABLES t WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?""";
    private static final String TRIGGERS =
            "SELECT ACTION_STATEMENT, TRIGGER_NAME FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
    private static final String CHECKS =
            "SELECT 1 FROM information_schema.TABLE_CONSTRAINTS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND CONSTRAINT_TYPE = 'CHECK'";

    private final Pipe pipe;
    private final TriggerGuard guard;
    private final Map<ObjectName, Optional<Table>> known = new HashMap<>();
    private @Nullable Map<ObjectName, List<ForeignKey>> foreignKeys;
    private boolean ignoresCase;

    public Tables(Pipe pipe, String serviceUser) {
        this.pipe = pipe;
        this.guard = new TriggerGuard(serviceUser);
    }

    public Optional<Table> find(ObjectName name) throws SQLException {
        if (known.containsKey(name)) {
            return known.get(name);
        }
        boolean inTransaction = pipe.inTransaction();
        Map<ObjectName, List<ForeignKey>> ties = foreignKeys();
        ObjectName folded = folded(name);
        if (inTransaction && pipe.server().mariaDb()) {
            lock(folded);
        }
        Optional<Table> table =
                known.containsKey(folded) ? known.get(folded) : read(folded, ties.getOrDefault(folded, List.of()));
        if (!inTransaction && pipe.inTransaction()) {
            // Autocommit is off, and the locks of an idle session would keep DDL waiting.
            pipe.ask("COMMIT");
        }
        known.put(folded, table);
        known.put(name, table);
        return table;
    }

    /** Inside a transaction, MariaDB's catalogue does not wait for DDL on a table: it leaves the table out. */
    private void lock(ObjectName name) throws SQLException {
        try {
            pipe.ask("SELECT 1 FROM " + name.quoted() + " LIMIT 0");
        } catch (SQLException failure) {
            if (Failures.isOutage(failure) || Failures.isContention(failure)) {
                throw failure;
            }
        }
    }

    /** For after DDL. */
    public void forget() {
        known.clear();
        foreignKeys = null;
    }

    private Map<ObjectName, List<ForeignKey>> foreignKeys() throws SQLException {
        if (foreignKeys == null) {
            ignoresCase = Queries.list(pipe.connection(), "SELECT @@lower_case_table_names", row -> row.getInt(1))
                            .getFirst()
                    != 0;
            Map<ObjectName, List<ForeignKey>> byTable = new HashMap<>();
            for (ForeignKey found :
                    ForeignKey.all(pipe.connection(), pipe.server().mariaDb())) {
                var key = new ForeignKey(
                        found.name(),
                        folded(found.child()),
                        found.column(),
                        folded(found.parent()),
                        found.parentColumn(),
                        found.cascades(),
                        found.followsUpdate(),
                        found.restrictsDelete());
                Stream.of(key.child(), key.parent())
                        .distinct()
                        .forEach(table -> byTable.computeIfAbsent(table, first -> new ArrayList<>())
                                .add(key));
            }
            foreignKeys = byTable;
        }
        return foreignKeys;
    }

    private ObjectName folded(ObjectName name) {
        return ignoresCase
                ? new ObjectName(
                        name.schema().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
                : name;
    }

    private Optional<Table> read(ObjectName name, List<ForeignKey> ties) throws SQLException {
        List<List<String>> found = ask(
                KIND,
                name,
                row -> List.of(row.getString(1), String.valueOf(row.getString(2)), String.valueOf(row.getString(3))));
        if (found.isEmpty()) {
            return Optional.empty();
        }
        String kind = found.getFirst().getFirst();
        boolean view = kind.endsWith("VIEW");
        var reader = new ColumnReader(pipe, name);
        List<Column> columns = view ? List.of() : reader.read();
        String obstacle = "";
        if (view) {
            obstacle = "is a view";
        } else if (kind.equals("SYSTEM VERSIONED")) {
            obstacle = "is system-versioned, and its history would differ";
        } else if (!found.getFirst().get(2).equals("YES")) {
            obstacle =
                    "uses the engine " + found.getFirst().get(1) + ", which has no transactions; convert it to InnoDB";
        } else if (!reader.unknown().isEmpty()) {
            obstacle = "has the column " + reader.unknown().getFirst() + ", whose type links do not know";
        }
        boolean fires = ask(
                        TRIGGERS,
                        name,
                        row -> Fences.isFence(row.getString(2)) || guard.opens(String.valueOf(row.getString(1))))
                .contains(false);
        var traits = new Table.Traits(
                obstacle,
                kind.equals("SEQUENCE"),
                fires,
                !ask(CHECKS, name, row -> true).isEmpty(),
                ForeignKey.ordersDeletes(name, foreignKeys()));
        return Optional.of(
                new Table(name, columns, view ? Indexes.NONE : Indexes.read(pipe, name, columns), ties, traits));
    }

    private <T> List<T> ask(String query, ObjectName name, Queries.RowReader<T> reader) throws SQLException {
        return Queries.list(pipe.connection(), query, reader, name.schema(), name.name());
    }
}
