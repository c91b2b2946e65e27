package io.bdrproxy.it.ddl;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The generated schemas as information_schema shows them, with their rows.
 *
 * @param facts by the name of a table, or by the empty name for all that belongs to none
 * @param values by table and column, in the order of the rows' ids
 */
record Catalogue(Map<String, List<Fact>> facts, Map<String, Map<String, List<String>>> values) {

    private static final String TABLE = "CONCAT(table_schema, '.', table_name)";

    /** @param essence what must stay as it is; the rest is for the oracle to look at, or only to be seen to change */
    record Fact(String kind, String name, String essence, String rest) {}

    static Catalogue read(Connection direct, ServerKind kind) throws SQLException {
        Map<String, List<Fact>> facts = new TreeMap<>();
        List<String> queries = Queries.column(direct, "SHOW DATABASES LIKE 'generated%'").stream()
                .flatMap(schema -> queries(kind).stream().map(query -> query.replace("SCHEMA", "'" + schema + "'")))
                .toList();
        for (String query : queries) {
            for (List<String> row : Queries.rows(direct, query)) {
                facts.computeIfAbsent(row.get(0), table -> new ArrayList<>())
                        .add(new Fact(row.get(1), row.get(2), row.get(3), row.get(4)));
            }
        }
        var catalogue = new Catalogue(facts, new TreeMap<>());
        for (String table : facts.keySet()) {
            if (catalogue.isTable(table)) {
                catalogue.values.put(table, catalogue.readValues(direct, table));
            }
        }
        return catalogue;
    }

    /** What only this one shows. */
    List<String> without(Catalogue other) {
        List<String> lines = new ArrayList<>(lines());
        lines.removeAll(other.lines());
        return lines;
    }

    private List<String> lines() {
        return Stream.concat(
                        facts.entrySet().stream()
                                .flatMap(table -> table.getValue().stream().map(fact -> table.getKey() + " " + fact)),
                        values.entrySet().stream().map(Object::toString))
                .toList();
    }

    boolean isTable(String name) {
        return of(name, "table").stream().anyMatch(table -> !table.name().equals("VIEW"));
    }

    List<Fact> of(String table, String kind) {
        return facts.getOrDefault(table, List.of()).stream()
                .filter(fact -> fact.kind().equals(kind))
                .toList();
    }

    Map<String, List<String>> readValues(Connection direct, String table) throws SQLException {
        List<String> columns = of(table, "column").stream().map(Fact::name).toList();
        String list = columns.stream()
                .map(column -> "HEX(CONCAT(" + quote(column) + "))")
                .collect(joining(", "));
        List<List<String>> rows = Queries.rows(
                direct, "SELECT " + list + " FROM " + table + (columns.contains("id") ? " ORDER BY id" : ""));
        Map<String, List<String>> byColumn = new TreeMap<>();
        for (String column : columns) {
            byColumn.put(
                    column,
                    rows.stream().map(row -> row.get(columns.indexOf(column))).toList());
        }
        return byColumn;
    }

    static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** Each is for one schema, since MariaDB opens every table of the server for any other condition. MySQL shows no
     * counter for a new table until that has been opened. */
    private static List<String> queries(ServerKind kind) {
        boolean mariaDb = kind == ServerKind.MARIADB;
        return List.of(
                select("''", "'schema'", "schema_name", "default_collation_name", "''", "schemata WHERE schema_name")
                        + " ORDER BY 3",
                select("''", "'routine'", "routine_name", "''", "routine_definition", "routines WHERE routine_schema")
                        + " ORDER BY 3",
                select(
                                "''",
                                "'trigger'",
                                "trigger_name",
                                "event_object_table, action_statement",
                                "''",
                                "triggers WHERE trigger_schema")
                        + " ORDER BY 3",
                select(
                        TABLE,
                        "'table'",
                        "table_type",
                        "engine, table_collation, NULLIF(auto_increment, 1),"
                                + " TRIM(REGEXP_REPLACE(LOWER(create_options), ' ?stats_[a-z_]+=[0-9]+', ''))",
                        "table_comment",
                        "tables WHERE table_schema"),
                select(
                                TABLE,
                                "'column'",
                                "LOWER(column_name)",
                                "column_type, is_nullable, collation_name, generation_expression,"
                                        + " TRIM(REGEXP_REPLACE(extra, ',? ?(INVISIBLE|DEFAULT_GENERATED)', ''))",
                                "IF(column_default IS NULL, 'no default', CONCAT('default ', column_default)), column_comment, extra",
                                "columns WHERE table_schema")
                        + " ORDER BY 1, ordinal_position",
                select(
                                TABLE,
                                "IF(CAST(index_name AS BINARY) = 'PRIMARY', 'primary key', IF(non_unique, 'index', 'unique key'))",
                                "index_name",
                                "seq_in_index, LOWER(column_name), sub_part",
                                mariaDb ? "ignored" : "is_visible",
                                "statistics WHERE table_schema")
                        + " ORDER BY 1, 3, 4",
                select(
                                TABLE,
                                "'constraint'",
                                "constraint_name",
                                "constraint_type" + (mariaDb ? "" : ", enforced"),
                                "''",
                                "table_constraints WHERE constraint_type IN ('CHECK', 'FOREIGN KEY') AND table_schema")
                        + " ORDER BY 1, 3",
                select(
                                TABLE,
                                "'partition'",
                                "partition_name",
                                "partition_method, partition_expression, partition_description",
                                "''",
                                "partitions WHERE partition_name IS NOT NULL AND table_schema")
                        + " ORDER BY 1, partition_ordinal_position");
    }

    private static String select(String table, String kind, String name, String essence, String rest, String from) {
        return "SELECT %s, %s, %s, CONCAT_WS('|', %s), CONCAT_WS('|', %s) FROM information_schema.%s"
                        .formatted(table, kind, name, essence, rest, from)
                + " = SCHEMA";
    }
}
