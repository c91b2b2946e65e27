package io.bdrproxy.replicator.verify;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.preflight.Inventory;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A site's schema, as one text for each part of each object. Counters, statistics and definers are no part of it. */
final class Definitions {
    /** In place of a text that the account may not read. */
    static final String HIDDEN = "\0hidden";

    static final String TRIGGER = "trigger ";
    static final String CONSTRAINT = "constraint ";
    static final String COLUMN_ORDER = "order of columns";

    /** @param kind {@code schema}, {@code table} (views too), {@code procedure} and so on */
    record Item(ObjectName name, String kind) {
        static final Comparator<Item> ORDER = Comparator.comparing(
                        (Item item) -> item.name().schema())
                .thenComparing(item -> item.name().name())
                .thenComparing(Item::kind);

        boolean isSchema() {
            return kind.equals("schema");
        }

        boolean isRoutine() {
            return !isSchema() && !kind.equals("table");
        }

        boolean isIn(TableFilter filter) {
            return isSchema() ? filter.carriesSchema(name.schema()) : filter.carries(name);
        }

        @Override
        public String toString() {
            return isSchema() ? name.schema() : isRoutine() ? kind + " " + name : name.toString();
        }
    }

    private final Parties parties;
    private final Connection connection;
    private final ServerVersion server;
    private final TableFilter filter;
    /** The two kinds of server spell expressions and defaults each in its own way. */
    private final boolean oneKind;

    private final Map<Item, Map<String, String>> items = new HashMap<>();

    private Definitions(Parties parties, Pipe pipe, TableFilter filter) {
        this.parties = parties;
        this.connection = pipe.connection();
        this.server = pipe.server();
        this.filter = filter;
        oneKind = isOneKind(parties);
    }

    static boolean isOneKind(Parties parties) {
        return parties.all().stream()
                        .map(site -> site.server().isMariaDb())
                        .distinct()
                        .count()
                == 1;
    }

    /** By object, then by part. The part with no name says what the object is. */
    static Map<Item, Map<String, String>> read(Parties parties, Pipe pipe, TableFilter filter) throws SQLException {
        var all = new Definitions(parties, pipe, filter);
        all.schemas();
        all.tables();
        all.columns();
        all.indexes();
        all.constraints();
        all.triggers();
        all.routines();
        return all.items;
    }

    private void schemas() throws SQLException {
        for (Server.Row row :
                query("schema_name AS place, default_collation_name AS value FROM information_schema.schemata")) {
            if (filter.carriesWholeSchema(row.get("place"))) {
                var item = new Item(parties.common(new ObjectName(row.get("place"), "")), "schema");
                put(item, "", "schema");
                put(item, "collation", detail(Spelling.collation(row.get("value"))));
            }
        }
    }

    private void tables() throws SQLException {
        each("tables", "table_type, engine, table_collation, table_comment", (table, row) -> {
            put(table, "", row.get("table_type").toLowerCase(Locale.ROOT).replace("base ", ""));
            if (!row.get("table_type").equals("VIEW")) {
                put(
                        table,
                        "options",
                        "ENGINE " + row.get("engine")
                                + detail(" COLLATE " + Spelling.collation(row.get("table_collation")))
                                + clause(" COMMENT ", row.get("table_comment")));
            }
        });
        each(
                "views",
                "view_definition, check_option, security_type",
                (view, row) -> put(
                        view,
                        "definition",
                        row.get("view_definition").isEmpty() && oneKind
                                ? HIDDEN
                                : "SQL SECURITY " + row.get("security_type") + " CHECK OPTION "
                                        + row.get("check_option")
                                        + detail(" AS " + Spelling.expression(row.get("view_definition")))));
        each(
                "partitions",
                "partition_name, subpartition_name, partition_method, partition_expression, partition_description, subpartition_method, subpartition_expression",
                (table, row) -> {
                    if (!row.get("partition_name").isEmpty()) {
                        put(
                                table,
                                "partition " + row.get("partition_name") + clause(" ", row.get("subpartition_name")),
                                row.get("partition_method")
                                        + clause(" ", row.get("subpartition_method"))
                                        + detail(Spelling.expression(clause(" ", row.get("partition_expression"))
                                                + clause(" ", row.get("subpartition_expression"))
                                                + clause(" VALUES ", row.get("partition_description")))));
                    }
                });
    }

    private void columns() throws SQLException {
        Map<Item, SortedMap<Integer, String>> order = new HashMap<>();
        each(
                "columns",
                "column_name, ordinal_position, column_type, collation_name, is_nullable, column_default, column_default IS NULL AS bare, extra, generation_expression, column_comment"
                        + (server.mariaDb() ? "" : ", srs_id"),
                (table, row) -> {
                    if (!"view".equals(items.getOrDefault(table, Map.of()).get(""))) {
                        order.computeIfAbsent(table, first -> new TreeMap<>())
                                .put(Integer.valueOf(row.get("ordinal_position")), row.get("column_name"));
                        put(table, "column " + row.get("column_name"), column(row));
                    }
                });
        order.forEach((table, names) -> put(table, COLUMN_ORDER, String.join(", ", names.values())));
    }

    private String column(Server.Row row) {
        String type = Spelling.type(row.get("column_type"))
                + clause(" COLLATE ", Spelling.collation(row.get("collation_name")));
        String extra = row.get("extra");
        String value = extra.contains("DEFAULT_GENERATED")
                ? Spelling.expression(row.get("column_default"))
                : row.get("column_default");
        return (!oneKind && type.equals("json") ? "longtext COLLATE utf8mb4_bin" : type)
                + (row.get("is_nullable").equals("NO") ? " NOT NULL" : "")
                + detail((row.get("bare").equals("0") ? " DEFAULT " + (value.isEmpty() ? "''" : value) : "")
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
        for (Server.Row row : query(
                "constraint_schema AS place, table_name AS name, constraint_name, update_rule, delete_rule FROM information_schema.referential_constraints")) {
            putOf(
                    row,
                    CONSTRAINT + row.get("constraint_name"),
                    "ON UPDATE " + Spelling.rule(row.get("update_rule")) + " ON DELETE "
                            + Spelling.rule(row.get("delete_rule")));
        }
        if (oneKind) {
            for (Server.Row row : query(
                    "constraint_schema AS place, table_name AS name, constraint_name, check_clause"
                            + (server.mariaDb()
                                    ? " FROM information_schema.check_constraints"
                                    : ", enforced FROM information_schema.check_constraints JOIN information_schema.table_constraints USING (constraint_schema, constraint_name) WHERE constraint_type = 'CHECK'"))) {
                putOf(
                        row,
                        CONSTRAINT + row.get("constraint_name") + " (check)",
                        Spelling.expression(row.get("check_clause"))
                                + (row.get("enforced").equals("NO") ? " NOT ENFORCED" : ""));
            }
        }
    }

    /** The product's own triggers come and go, so the others are counted without them. */
    private void triggers() throws SQLException {
        Map<List<String>, Integer> counts = new HashMap<>();
        for (Server.Row row : query(
                "event_object_schema AS place, event_object_table AS name, trigger_name, action_timing, event_manipulation, action_statement, sql_mode FROM information_schema.triggers ORDER BY action_order")) {
            if (!row.get("trigger_name").startsWith(SiteSchema.NAME)) {
                String event = row.get("action_timing") + " " + row.get("event_manipulation");
                int number = counts.merge(List.of(row.get("place"), row.get("name"), event), 1, Integer::sum);
                putOf(
                        row,
                        TRIGGER + row.get("trigger_name"),
                        event + (number == 1 ? "" : ", number " + number) + body(row, "action_statement"));
            }
        }
    }

    private void routines() throws SQLException {
        for (Server.Row row : query(
                "routine_schema AS place, routine_name AS name, routine_type, routine_definition, is_deterministic, sql_data_access, security_type, sql_mode FROM information_schema.routines")) {
            Item routine = item(row, row.get("routine_type").toLowerCase(Locale.ROOT));
            put(routine, "", routine.kind());
            put(
                    routine,
                    "definition",
                    row.get("routine_definition").isEmpty()
                            ? HIDDEN
                            : (row.get("is_deterministic").equals("YES") ? "DETERMINISTIC " : "")
                                    + row.get("sql_data_access") + " SQL SECURITY " + row.get("security_type")
                                    + body(row, "routine_definition"));
        }
        for (Server.Row row : query(
                "specific_schema AS place, specific_name AS name, routine_type, ordinal_position, parameter_mode, parameter_name, dtd_identifier, character_set_name FROM information_schema.parameters")) {
            put(
                    item(row, row.get("routine_type").toLowerCase(Locale.ROOT)),
                    row.get("ordinal_position").equals("0") ? "result" : "parameter " + row.get("ordinal_position"),
                    (row.get("parameter_mode") + " " + row.get("parameter_name") + " "
                                    + Spelling.type(row.get("dtd_identifier"))
                                    + clause(" ", Spelling.collation(row.get("character_set_name"))))
                            .strip());
        }
    }

    private String body(Server.Row row, String column) {
        return ": " + Spelling.body(row.get(column), server, row.get("sql_mode"))
                + detail(clause(" WITH sql_mode ", row.get("sql_mode")));
    }

    /** For what has a row for each of its columns. Those with no heading are left out. */
    private void parts(
            String view,
            String columns,
            String kind,
            Function<Server.Row, String> heading,
            Function<Server.Row, String> part)
            throws SQLException {
        Inventory.read(connection, filter, view, columns, Server::row)
                .forEach((table, rows) -> rows.stream()
                        .filter(row -> !heading.apply(row).isEmpty())
                        .sorted(Comparator.comparingInt(row -> Integer.parseInt(row.get("place"))))
                        .collect(Collectors.groupingBy(row -> row.get("name")))
                        .forEach((name, own) -> put(
                                new Item(parties.common(table), "table"),
                                kind + name,
                                heading.apply(own.getFirst())
                                        + own.stream().map(part).collect(joining(", ", " (", ")")))));
    }

    private void each(String view, String columns, BiConsumer<Item, Server.Row> reader) throws SQLException {
        Inventory.read(connection, filter, view, columns, Server::row)
                .forEach((table, rows) ->
                        rows.forEach(row -> reader.accept(new Item(parties.common(table), "table"), row)));
    }

    private List<Server.Row> query(String selection) throws SQLException {
        return Queries.list(connection, "SELECT " + selection, Server::row);
    }

    private Item item(Server.Row row, String kind) {
        return new Item(parties.common(new ObjectName(row.get("place"), row.get("name"))), kind);
    }

    private void putOf(Server.Row row, String part, String text) {
        put(item(row, "table"), part, text);
    }

    private void put(Item item, String part, String text) {
        if (item.isIn(filter)) {
            items.computeIfAbsent(item, first -> new HashMap<>()).put(part, text);
        }
    }

    private String detail(String text) {
        return oneKind ? text : "";
    }

    private static String clause(String opening, String value) {
        return value.isEmpty() ? "" : opening + value;
    }
}
