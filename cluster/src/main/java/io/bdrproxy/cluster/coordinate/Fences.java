package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.Footprint;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The triggers that fail every write to a table, except a link's. They outlive any crash, and follow a failover. */
public final class Fences {
    /** The error of a write that meets one. */
    public static final int ERROR = 8264;
    /** Lets the writes of a session of the service account through. */
    public static final String PASS = "SET @bdr_link = 1";

    private static final List<String> EVENTS = List.of("INSERT", "UPDATE", "DELETE");
    private static final String SIGNAL = "SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = " + ERROR
            + ", MESSAGE_TEXT = 'bdr-proxy holds writes to this table for coordinated DDL. Try again; see ADMIN SHOW BDR DDL'";
    private static final int LOCK_WAIT_SECONDS = 1;

    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final Set<Integer> LEFT_OUT = Set.of(LOCK_WAIT_TIMEOUT, 1213, 1684);
    /** No such schema or table, a view, or a name that none could have. */
    private static final Set<Integer> NO_TABLE = Set.of(1049, 1146, 1347, 1059, 1102, 1103);

    private record Trigger(String name, String table) {}

    private final Connection connection;

    /** Takes over a connection's limit on waiting for a table, which holds up the table's readers too. */
    public Fences(Connection connection) throws SQLException {
        this.connection = connection;
        Queries.update(connection, "SET SESSION lock_wait_timeout = " + LOCK_WAIT_SECONDS);
    }

    public static boolean isFence(String trigger) {
        return trigger.startsWith(Footprint.FENCE);
    }

    /**
     * Fences those that are tables. Each trigger waits for the transactions that have used its table, so every earlier
     * write is in the binlog by the end.
     *
     * @param isServiceAccount a condition, since any account can set the variable of {@link #PASS}
     * @return the table that a transaction kept for too long; empty once all are fenced
     */
    public Optional<ObjectName> raise(List<ObjectName> tables, String isServiceAccount) throws SQLException {
        String body = "IF @bdr_link IS NULL OR (" + isServiceAccount + ") IS NOT TRUE THEN " + SIGNAL + "; END IF";
        for (int i = 0; i < tables.size(); i++) {
            ObjectName table = tables.get(i);
            for (String event : EVENTS) {
                var trigger =
                        new ObjectName(table.schema(), Footprint.FENCE + i + "_" + event.toLowerCase(Locale.ROOT));
                if (!tryTo("CREATE TRIGGER " + trigger.quoted() + " BEFORE " + event + " ON " + table.quoted()
                        + " FOR EACH ROW " + body)) {
                    return Optional.of(table);
                }
            }
        }
        return Optional.empty();
    }

    /** Drops the fences in these tables' schemas, whatever their tables are called by now. Returns whether all are gone. */
    public boolean lift(List<ObjectName> tables) throws SQLException {
        for (String schema : tables.stream().map(ObjectName::schema).distinct().toList()) {
            for (Trigger trigger : triggers(connection, schema)) {
                if (isFence(trigger.name())
                        && !tryTo("DROP TRIGGER IF EXISTS " + new ObjectName(schema, trigger.name()).quoted())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Creates a trigger on a table of {@code _bdr} and drops it, to learn whether the server lets the account. */
    public void tryDefiner(String account) throws SQLException {
        int at = account.lastIndexOf('@');
        String drop = "DROP TRIGGER IF EXISTS _bdr.definer_trial";
        execute(drop);
        execute("CREATE DEFINER = " + ObjectName.quote(account.substring(0, at)) + "@"
                + ObjectName.quote(account.substring(at + 1))
                + " TRIGGER _bdr.definer_trial AFTER DELETE ON _bdr.coordination FOR EACH ROW DO 0");
        execute(drop);
    }

    /** MariaDB leaves out, with a warning, a table whose lock it could not get. */
    private static List<Trigger> triggers(Connection connection, String schema) throws SQLException {
        List<Trigger> found = Queries.list(
                connection,
                "SELECT TRIGGER_NAME, EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?",
                row -> new Trigger(row.getString(1), row.getString(2)),
                schema);
        if (Queries.list(connection, "SHOW WARNINGS", row -> row.getInt(2)).stream()
                .anyMatch(LEFT_OUT::contains)) {
            throw new SQLException("a table of " + schema + " is locked", "HY000", LOCK_WAIT_TIMEOUT);
        }
        return found;
    }

    private boolean tryTo(String sql) throws SQLException {
        try {
            execute(sql);
            return true;
        } catch (SQLException failure) {
            if (Queries.isLockWaitTimeout(failure) || "40001".equals(failure.getSQLState())) {
                return false;
            }
            if (NO_TABLE.contains(failure.getErrorCode())) {
                return true;
            }
            throw failure;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** The table that has this trigger. */
    public static Optional<ObjectName> tableOf(Connection connection, ObjectName trigger) throws SQLException {
        return triggers(connection, trigger.schema()).stream()
                .filter(found -> found.name().equalsIgnoreCase(trigger.name()))
                .min(Comparator.comparing(found -> !found.name().equals(trigger.name())))
                .map(found -> new ObjectName(trigger.schema(), found.table()));
    }
}
