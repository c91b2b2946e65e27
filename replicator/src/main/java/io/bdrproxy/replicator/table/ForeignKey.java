package io.bdrproxy.replicator.table;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One column of a foreign key.
 *
 * @param cascades whether a change to the parent changes the child: CASCADE or SET NULL, on delete or on update
 * @param followsUpdate whether the child takes on the parent's new value
 * @param restrictsDelete whether a child keeps its parent from being deleted
 */
record ForeignKey(
        String name,
        ObjectName child,
        String column,
        ObjectName parent,
        String parentColumn,
        boolean cascades,
        boolean followsUpdate,
        boolean restrictsDelete) {
    private record Rules(boolean restrictsDelete, boolean followsUpdate) {}

    private static final String COLUMNS = """
            SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME, CONSTRAINT_NAME
            FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL""";

    private static final String CASCADES = """
            SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, DELETE_RULE NOT IN ('CASCADE', 'SET NULL'), UPDATE_RULE = 'CASCADE'
            FROM information_schema.REFERENTIAL_CONSTRAINTS
            WHERE (UPDATE_RULE IN ('CASCADE', 'SET NULL') OR DELETE_RULE IN ('CASCADE', 'SET NULL'))""";

    /** MariaDB's standard views open every table. InnoDB's own have names as files have them. */
    private static final String MARIADB_KEYS =
            "SELECT ID, %s, %s, %s, %s, TYPE & 15 FROM information_schema.INNODB_SYS_FOREIGN"
                    .formatted(
                            decoded("FOR_NAME", 1),
                            decoded("FOR_NAME", -1),
                            decoded("REF_NAME", 1),
                            decoded("REF_NAME", -1));

    /** The bits of TYPE for ON DELETE CASCADE and SET NULL. */
    private static final int MARIADB_ON_DELETE = 3;

    private static final int MARIADB_ON_UPDATE_CASCADE = 4;

    private static final String MARIADB_COLUMNS =
            "SELECT ID, FOR_COL_NAME, REF_COL_NAME FROM information_schema.INNODB_SYS_FOREIGN_COLS";

    /** All those of a server, since neither kind can look up a table's children. */
    static List<ForeignKey> all(Connection connection, boolean mariaDb) throws SQLException {
        return mariaDb ? ofInnoDb(connection) : columns(connection, COLUMNS, cascading(connection, CASCADES));
    }

    /** Those of one child. Empty if MariaDB may have left some out. */
    static Optional<List<ForeignKey>> of(ObjectName child, Connection connection, boolean mariaDb) throws SQLException {
        // Its standard views hide the rules of a table that the account may only read.
        if (mariaDb
                && !Grants.parse(Queries.list(connection, "SHOW GRANTS", row -> row.getString(1)))
                        .hasGlobal("INSERT")) {
            return Optional.empty();
        }
        Object[] name = {child.schema(), child.name()};
        Map<ObjectName, Rules> cascading =
                cascading(connection, CASCADES + " AND CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ?", name);
        // Inside a transaction they also skip a table that is under DDL, with a warning.
        boolean skipped = mariaDb && connection.getWarnings() != null;
        List<ForeignKey> keys =
                columns(connection, COLUMNS + " AND TABLE_SCHEMA = ? AND TABLE_NAME = ?", cascading, name);
        skipped |= mariaDb && connection.getWarnings() != null;
        return skipped ? Optional.empty() : Optional.of(keys);
    }

    private static Map<ObjectName, Rules> cascading(Connection connection, String query, Object... parameters)
            throws SQLException {
        Map<ObjectName, Rules> cascading = new HashMap<>();
        Queries.list(
                        connection,
                        query,
                        row -> Map.entry(name(row, 1), new Rules(row.getBoolean(3), row.getBoolean(4))),
                        parameters)
                .forEach(entry -> cascading.put(entry.getKey(), entry.getValue()));
        return cascading;
    }

    private static List<ForeignKey> columns(
            Connection connection, String query, Map<ObjectName, Rules> cascading, Object... parameters)
            throws SQLException {
        return Queries.list(
                connection,
                query,
                row -> {
                    Rules rules = cascading.get(new ObjectName(row.getString(1), row.getString(7)));
                    return new ForeignKey(
                            row.getString(7),
                            name(row, 1),
                            row.getString(3),
                            name(row, 4),
                            row.getString(6),
                            rules != null,
                            rules != null && rules.followsUpdate(),
                            rules == null || rules.restrictsDelete());
                },
                parameters);
    }

    private static List<ForeignKey> ofInnoDb(Connection connection) throws SQLException {
        Map<String, ForeignKey> keys = new HashMap<>();
        Queries.list(
                        connection,
                        MARIADB_KEYS,
                        row -> Map.entry(
                                row.getString(1),
                                new ForeignKey(
                                        row.getString(1)
                                                .substring(row.getString(1).indexOf('/') + 1),
                                        name(row, 2),
                                        "",
                                        name(row, 4),
                                        "",
                                        row.getInt(6) != 0,
                                        (row.getInt(6) & MARIADB_ON_UPDATE_CASCADE) != 0,
                                        (row.getInt(6) & MARIADB_ON_DELETE) == 0)))
                .forEach(entry -> keys.put(entry.getKey(), entry.getValue()));
        List<ForeignKey> all = new ArrayList<>();
        for (List<String> part : Queries.list(
                connection, MARIADB_COLUMNS, row -> List.of(row.getString(1), row.getString(2), row.getString(3)))) {
            ForeignKey key = keys.get(part.getFirst());
            if (key != null) {
                all.add(new ForeignKey(
                        key.name,
                        key.child,
                        part.get(1),
                        key.parent,
                        part.get(2),
                        key.cascades,
                        key.followsUpdate,
                        key.restrictsDelete));
            }
        }
        return all;
    }

    /**
     * Whether deleting one of the table's rows can free another for deletion: it refers to itself, or deletes cascade
     * from it and some row on the way can refuse.
     *
     * @param ties each table's keys, as a child and as a parent
     */
    static boolean ordersDeletes(ObjectName table, Map<ObjectName, List<ForeignKey>> ties) {
        boolean cascades = false;
        boolean restricts = false;
        Set<ObjectName> reached = new HashSet<>(Set.of(table));
        for (var unvisited = new ArrayDeque<>(reached); !unvisited.isEmpty(); ) {
            ObjectName parent = unvisited.pop();
            for (ForeignKey key : ties.getOrDefault(parent, List.of())) {
                if (!key.parent.equals(parent)) {
                    continue;
                }
                if (key.child.equals(table)) {
                    return true;
                }
                cascades |= !key.restrictsDelete;
                restricts |= key.restrictsDelete;
                if (!key.restrictsDelete && reached.add(key.child)) {
                    unvisited.push(key.child);
                }
            }
        }
        return cascades && restricts;
    }

    private static String decoded(String path, int part) {
        return "CONVERT(CONVERT(CAST(SUBSTRING_INDEX(" + path + ", '/', " + part
                + ") AS BINARY) USING filename) USING utf8mb4)";
    }

    private static ObjectName name(ResultSet row, int first) throws SQLException {
        return new ObjectName(row.getString(first), row.getString(first + 1));
    }
}
