package io.bdrproxy.replicator.verify;

import static io.bdrproxy.replicator.verify.Spelling.clause;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.policy.lex.ServerVersion;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the definitions of tables and views. */
final class TableDefinitions {
    private final Definitions all;
    private final ServerVersion server;

    TableDefinitions(Definitions all, ServerVersion server) {
        this.all = all;
        this.server = server;
    }

    void read() throws SQLException {
        tables();
        columns();
        indexes();
        constraints();
    }

    private void tables() throws SQLException {
        each("tables", "table_type, engine, table_collation, table_comment", (table, row) -> {
            all.put(table, "", row.get("table_type").toLowerCase(Locale.ROOT).replace("base ", ""));
            if (!row.get("table_type").equals("VIEW")) {
                all.put(
                        table,
                        "options",
                        "ENGINE " + row.get("engine")
                                + all.detail(" COLLATE " + Spelling.collation(row.get("table_collation")))
                                + clause(" COMMENT ", row.get("table_comment")));
            }
        });
        each(
                "views",
                "view_definition, check_option, security_type",
                (view, row) -> all.put(
                        view,
                        "definition",
                        row.get("view_definition").isEmpty() && all.isOneKind()
                                ? Definitions.HIDDEN
                                : "SQL SECURITY " + row.get("security_type") + " CHECK OPTION "
                                        + row.get("check_option")
                                        + all.detail(" AS " + Spelling.expression(row.get("view_definition")))));
        each(
                "partitions",
                "partition_name, subpartition_name, partition_method, partition_expression, partition_description, subpartition_method, subpartition_expression",
                (table, row) -> {
                    if (!row.get("partition_name").isEmpty()) {
                        all.put(
                                table,
                                "partition " + row.get("partition_name") + clause(" ", row.get("subpartition_name")),
                                row.get("partition_method")
                                        + clause(" ", row.get("subpartition_method"))
                                        + all.detail(Spelling.expression(clause(" ", row.get("partition_expression"))
                                                + clause(" ", row.get("subpartition_expression"))
                                                + clause(" VALUES ", row.get("partition_description")))));
                    }
                });
    }

    private void columns() throws SQLException {
        Map<SchemaObject, SortedMap<Integer, String>> order = new HashMap<>();
        each(
                "columns",
                "column_name, ordinal_position, column_type, collation_name, is_nullable, column_default, column_default IS NULL AS bare, extra, generation_expression, column_comment"
                        + (server.mariaDb() ? "" : ", srs_id"),
                (table, row) -> {
                    if (!"view".equals(all.kindOf(table))) {
                        order.computeIfAbsent(table, first -> new TreeMap<>())
                                .put(Integer.valueOf(row.get("ordinal_position")), row.get("column_name"));
                        all.put(table, "column " + row.get("column_name"), column(row));
                    }
                });
        order.forEach((table, names) -> all.put(table, Definitions.COLUMN_ORDER, String.join(", ", names.values())));
    }

    private String column(Server.Row row) {
        String type = Spelling.type(row.get("column_type"))
                + clause(" COLLATE ", Spelling.collation(row.get("collation_name")));
        String extra = row.get("extra");
        String value = extra.contains("DEFAULT_GENERATED")
                ? Spelling.expression(row.get("column_default"))
                : row.get("column_default");
        return (!all.isOneKind() && type.equals("json") ? "longtext COLLATE utf8mb4_bin" : type)
                + (row.get("is_nullable").equals("NO") ? " NOT NULL" : "")
                + all.detail((row.get("bare").equals("0") ? " DEFAULT " + (value.isEmpty() ? "''" : value) : "")
                        + clause(" ", extra)
                        + clause(" AS ", Spelling.expression(row.get("generation_expression")))
                        + clause(" SRID ", row.get("srs_id")))
                + clause(" COMMENT ", row.get("column_comment"));
    }

    private void indexes() throws SQLException {
        String more = server.mariaDb() ? "ignored = 'YES' AS hidden" : "is_visible = 'NO' AS hidden, expression";
        parts(
                "statistics",
                "index_name AS name, seq_in_index AS place, non_unique, index_type, column_name, sub_part, collation, "
                        + more,
                "index ",
                row -> (row.get("non_unique").equals("0") ? "UNIQUE " : "")
                        + (row.get("hidden").equals("1") ? "INVISIBLE " : "")
                        + row.get("index_type"),
                row -> row.get("column_name")
                        + Spelling.expression(row.get("expression"))
                        + clause(" LENGTH ", row.get("sub_part"))
                        + (row.get("collation").equals("D") ? " DESC" : ""));
    }

    private void constraints() throws SQLException {
        parts(
                "key_column_usage",
                "constraint_name AS name, ordinal_position AS place, column_name, referenced_table_schema, referenced_table_name, referenced_column_name",
                "foreign key ",
                row -> clause(
                        "REFERENCES " + row.get("referenced_table_schema") + ".", row.get("referenced_table_name")),
                row -> row.get("column_name") + " TO " + row.get("referenced_column_name"));
        for (Server.Row row : all.query(
                "constraint_schema AS place, table_name AS name, constraint_name, update_rule, delete_rule FROM information_schema.referential_constraints")) {
            all.putOf(
                    row,
                    Definitions.CONSTRAINT + row.get("constraint_name"),
                    "ON UPDATE " + Spelling.rule(row.get("update_rule")) + " ON DELETE "
                            + Spelling.rule(row.get("delete_rule")));
        }
        if (all.isOneKind()) {
            for (Server.Row row : all.query(
                    "constraint_schema AS place, table_name AS name, constraint_name, check_clause"
                            + (server.mariaDb()
                                    ? " FROM information_schema.check_constraints"
                                    : ", enforced FROM information_schema.check_constraints JOIN information_schema.table_constraints USING (constraint_schema, constraint_name) WHERE constraint_type = 'CHECK'"))) {
                all.putOf(
                        row,
                        Definitions.CONSTRAINT + row.get("constraint_name") + " (check)",
                        Spelling.expression(row.get("check_clause"))
                                + (row.get("enforced").equals("NO") ? " NOT ENFORCED" : ""));
            }
        }
    }

    /** For what has a row for each of its columns. Those with no heading are left out. */
    private void parts(
            String view,
            String columns,
            String kind,
            Function<Server.Row, String> heading,
            Function<Server.Row, String> part)
            throws SQLException {
        all.byTable(view, columns)
                .forEach((table, rows) -> rows.stream()
                        .filter(row -> !heading.apply(row).isEmpty())
                        .sorted(Comparator.comparingInt(row -> Integer.parseInt(row.get("place"))))
                        .collect(Collectors.groupingBy(row -> row.get("name")))
                        .forEach((name, own) -> all.put(
                                all.table(table),
                                kind + name,
                                heading.apply(own.getFirst())
                                        + own.stream().map(part).collect(joining(", ", " (", ")")))));
    }

    private void each(String view, String columns, BiConsumer<SchemaObject, Server.Row> reader) throws SQLException {
        all.byTable(view, columns).forEach((table, rows) -> rows.forEach(row -> reader.accept(all.table(table), row)));
    }
}
