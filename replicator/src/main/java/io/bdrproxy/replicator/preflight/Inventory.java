package io.bdrproxy.replicator.preflight;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SystemSchemas;
import io.bdrproxy.replicator.TableFilter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads one view of {@code information_schema} for every carried table, in a single query. */
public final class Inventory {
    private static final String USERS_SCHEMAS = SystemSchemas.NAMES.stream()
            .sorted()
            .collect(joining("', '", " WHERE CAST(table_schema AS BINARY) NOT IN ('", "')"));

    private Inventory() {}

    /**
     * Streams the view, and keeps only the carried tables.
     *
     * @param columns what to select, which the reader finds by name
     * @return what the reader made of each row, by table in the order of their names
     */
    public static <T> Map<ObjectName, List<T>> read(
            Connection connection, TableFilter filter, String view, String columns, Queries.RowReader<T> reader)
            throws SQLException {
        Map<ObjectName, List<T>> tables =
                new TreeMap<>(Comparator.comparing(ObjectName::schema).thenComparing(ObjectName::name));
        String query =
                "SELECT table_schema, table_name, " + columns + " FROM information_schema." + view + USERS_SCHEMAS;
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(1000);
            try (ResultSet rows = statement.executeQuery(query)) {
                while (rows.next()) {
                    var table = new ObjectName(rows.getString(1), rows.getString(2));
                    if (filter.carries(table)) {
                        tables.computeIfAbsent(table, absent -> new ArrayList<>())
                                .add(reader.read(rows));
                    }
                }
            }
        }
        return tables;
    }

    /** Such as {@code BASE TABLE}, {@code VIEW} and {@code SEQUENCE}. */
    public static Map<ObjectName, String> types(Connection connection, TableFilter filter) throws SQLException {
        Map<ObjectName, String> types = new LinkedHashMap<>();
        read(connection, filter, "tables", "table_type", row -> row.getString("table_type"))
                .forEach((table, type) -> types.put(table, type.getFirst()));
        return types;
    }
}
