package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.Footprint;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** What a statement takes for granted at the primary, which can change while the other sites stop their writers. */
final class Premises {
    private static final String TABLES =
            "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?";
    private static final Queries.RowReader<ObjectName> NAME = row -> new ObjectName(row.getString(1), row.getString(2));
    /** No such schema, column or table, which the statement itself will say. */
    private static final Set<Integer> MISSING = Set.of(1049, 1054, 1146);

    private final Connection connection;
    private final Footprint footprint;
    private final Set<ObjectName> tables;

    /** Before the stamp is opened, so that every site has these tables by the time that it works out its fences. */
    Premises(Connection connection, Footprint footprint) throws SQLException {
        this.connection = connection;
        this.footprint = footprint;
        this.tables = existing(connection, footprint);
    }

    /** Why the statement must not be sent now. */
    Optional<String> broken() throws SQLException {
        for (String column : footprint.numberedColumns()) {
            if (hasUnnumberedRow(column)) {
                return Optional.of("each site could give other numbers to the rows in which " + column
                        + " is 0 or NULL. Number them with UPDATE first.");
            }
        }
        return existing(connection, footprint).stream()
                .filter(table -> !tables.contains(table))
                .findFirst()
                .map(table -> table + " was created meanwhile, so the other sites may still write it. Try again.");
    }

    private static Set<ObjectName> existing(Connection connection, Footprint footprint) throws SQLException {
        Set<ObjectName> found = new LinkedHashSet<>();
        for (String schema : footprint.droppedSchema().stream().toList()) {
            found.addAll(Queries.list(connection, TABLES, NAME, schema));
        }
        for (ObjectName table : footprint.tables()) {
            found.addAll(Queries.list(connection, TABLES + " AND TABLE_NAME = ?", NAME, table.schema(), table.name()));
        }
        return found;
    }

    /** The statement would wait for an open transaction here, and then number its rows too. */
    private boolean hasUnnumberedRow(String column) throws SQLException {
        String name = ObjectName.quote(column);
        Queries.update(connection, "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT 1 FROM " + footprint.tables().getFirst().quoted() + " WHERE " + name + " IS NULL OR "
                                + name + " = 0 LIMIT 1")) {
            return rows.next();
        } catch (SQLException failure) {
            if (MISSING.contains(failure.getErrorCode())) {
                return false;
            }
            throw failure;
        }
    }
}
