package io.bdrproxy.replicator.table;

import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    private final Pipe own;
    private final @Nullable ServiceLogin login;
    private final TriggerGuard guard;
    private final Map<ObjectName, Optional<Table>> known = new HashMap<>();
    private @Nullable Ties ties;
    private Redefined stale = Redefined.NONE;

    /** MySQL's catalogue is read from the transaction's snapshot, which hides DDL that has committed since. */
    private boolean snapshotIsOld;

    /** For a pipe that is in no transaction when it hears of DDL. */
    public Tables(Pipe pipe, String serviceUser) {
        this(pipe, serviceUser, null);
    }

    /** @param login for the reads that the pipe's open transaction would answer from before some DDL */
    public Tables(Pipe pipe, String serviceUser, @Nullable ServiceLogin login) {
        this.own = pipe;
        this.login = login;
        this.guard = new TriggerGuard(serviceUser);
    }

    public Optional<Table> find(ObjectName name) throws SQLException {
        if (!snapshotIsOld || login == null || isKnown(name)) {
            return find(own, name);
        }
        try (Connection another = login.getConnection()) {
            return find(new Pipe(another), name);
        }
    }

    private boolean isKnown(ObjectName name) {
        return ties != null && stale.isNone() && known.containsKey(ties.folded(name));
    }

    private Optional<Table> find(Pipe pipe, ObjectName name) throws SQLException {
        boolean inTransaction = pipe.inTransaction();
        Ties current = currentTies(pipe);
        ObjectName folded = current.folded(name);
        Optional<Table> table = known.get(folded);
        if (table == null) {
            if (inTransaction && pipe.server().mariaDb()) {
                lock(pipe, folded);
            }
            table = read(pipe, folded, current);
            known.put(folded, table);
        }
        if (!inTransaction && pipe.inTransaction()) {
            // Autocommit is off, and the locks of an idle session would keep DDL waiting.
            pipe.ask("COMMIT");
        }
        return table;
    }

    /** Inside a transaction, MariaDB's catalogue does not wait for DDL on a table: it leaves the table out. */
    private static void lock(Pipe pipe, ObjectName name) throws SQLException {
        try {
            pipe.ask("SELECT 1 FROM " + name.quoted() + " LIMIT 0");
        } catch (SQLException failure) {
            if (Failures.isOutage(failure) || Failures.isContention(failure)) {
                throw failure;
            }
        }
    }

    /** For when anything may have changed. */
    public void forget() {
        forget(Redefined.ALL);
    }

    /** For after DDL, and between transactions even if there was none. */
    public void forget(Redefined redefined) {
        snapshotIsOld = !own.server().mariaDb() && own.inTransaction() && (snapshotIsOld || !redefined.isNone());
        stale = stale.and(redefined);
    }

    /** Forgets what is stale. A failure leaves it all to be read again. */
    private Ties currentTies(Pipe pipe) throws SQLException {
        Ties current = ties;
        if (current != null && stale.isNone()) {
            return current;
        }
        ties = null;
        Ties.Outcome outcome =
                current == null || stale.all() ? Ties.Outcome.UNKNOWN : current.reread(pipe, stale.tables());
        if (current == null || outcome == Ties.Outcome.UNKNOWN) {
            current = new Ties(pipe);
        }
        if (outcome == Ties.Outcome.SAME) {
            stale.tables().stream().map(current::folded).forEach(known::remove);
        } else {
            // A key bears on how the rows of distant ancestors are deleted.
            known.clear();
        }
        stale = Redefined.NONE;
        ties = current;
        return current;
    }

    private Optional<Table> read(Pipe pipe, ObjectName name, Ties current) throws SQLException {
        List<List<String>> found = ask(
                pipe,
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
                        pipe,
                        TRIGGERS,
                        name,
                        row -> Fences.isFence(row.getString(2)) || guard.opens(String.valueOf(row.getString(1))))
                .contains(false);
        var traits = new Table.Traits(
                obstacle,
                kind.equals("SEQUENCE"),
                fires,
                !ask(pipe, CHECKS, name, row -> true).isEmpty(),
                current.ordersDeletes(name));
        return Optional.of(new Table(
                name, columns, view ? Indexes.NONE : Indexes.read(pipe, name, columns), current.of(name), traits));
    }

    private static <T> List<T> ask(Pipe pipe, String query, ObjectName name, Queries.RowReader<T> reader)
            throws SQLException {
        return Queries.list(pipe.connection(), query, reader, name.schema(), name.name());
    }
}
