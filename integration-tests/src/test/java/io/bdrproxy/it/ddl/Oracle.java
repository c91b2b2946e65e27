package io.bdrproxy.it.ddl;

import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The role matrix's list of replicable changes, applied to two catalogues. It never sees the statement. */
final class Oracle {
    private final Connection direct;
    private final Catalogue before;
    private final Catalogue after;
    private final List<String> objections = new ArrayList<>();

    private Oracle(Connection direct, Catalogue before, Catalogue after) {
        this.direct = direct;
        this.before = before;
        this.after = after;
    }

    /** The connection must differ from the statement's in its clock, time zone and default schema. */
    static List<String> objections(Connection direct, Catalogue before, Catalogue after) throws SQLException {
        var oracle = new Oracle(direct, before, after);
        oracle.expect(after.of("", "schema").containsAll(before.of("", "schema")), "a schema changed", "");
        oracle.expectSame("", "trigger");
        for (String table : before.values().keySet()) {
            oracle.oldTable(table);
        }
        after.values().keySet().stream().filter(table -> !before.isTable(table)).forEach(oracle::newTable);
        return oracle.objections;
    }

    private void newTable(String table) {
        Catalogue.Fact made = after.of(table, "table").getFirst();
        expect(
                made.essence().startsWith("InnoDB|") && !made.name().equals("SEQUENCE"),
                "a new table is not a plain InnoDB one",
                table);
        expect(after.values().get(table).values().stream().allMatch(List::isEmpty), "a new table has rows", table);
    }

    private void oldTable(String table) throws SQLException {
        if (!after.isTable(table)) {
            expect(false, "a table is gone", table);
            return;
        }
        expectSame(table, "table");
        expectSame(table, "primary key");
        expect(
                essences(before, table, "unique key").containsAll(essences(after, table, "unique key")),
                "there is a new unique key",
                table);

        List<Catalogue.Fact> added = new ArrayList<>(after.of(table, "column"));
        added.removeIf(column -> before.values().get(table).containsKey(column.name()));
        List<String> kept = new ArrayList<>(named(after.of(table, "column")));
        kept.removeAll(named(added));
        expect(kept.equals(named(before.of(table, "column"))), "a column changed", table);
        expect(
                after.values()
                        .get(table)
                        .entrySet()
                        .containsAll(before.values().get(table).entrySet()),
                "rows changed",
                table);
        for (Catalogue.Fact column : added) {
            newColumn(table, column);
        }
        constraints(table, added);

        List<String> partitions = named(after.of(table, "partition"));
        List<String> earlier = named(before.of(table, "partition"));
        boolean mayGrow = !earlier.isEmpty() && earlier.getFirst().matches("(?s).* (RANGE|LIST).*");
        expect(
                partitions.equals(earlier) || (mayGrow && partitions.containsAll(earlier)),
                "the partitions changed",
                table);
    }

    /** MariaDB's JSON is text with a check of the column's name, which no row from before the column can fail. */
    private void constraints(String table, List<Catalogue.Fact> added) {
        List<Catalogue.Fact> constraints = new ArrayList<>(after.of(table, "constraint"));
        constraints.removeIf(check -> added.stream()
                .anyMatch(column -> column.name().equalsIgnoreCase(check.name())
                        && column.essence().matches("longtext\\|\\w+\\|utf8mb4_bin.*")));
        expect(constraints.equals(before.of(table, "constraint")), "a constraint changed", table);
    }

    /** A default is tried out: it must give the table's unlike rows one value, and the same in another session. */
    private void newColumn(String table, Catalogue.Fact column) throws SQLException {
        boolean hasDefault = column.rest().startsWith("default ");
        expect(hasDefault || column.essence().contains("|YES"), "a new column is required", table);
        if (column.essence().matches("(?s).*(VIRTUAL|STORED) GENERATED.*")) {
            expect(
                    after.readValues(direct, table).equals(after.values().get(table)),
                    "a new column's values vary",
                    table);
        } else if (hasDefault && !column.rest().matches("(?is)default (current_timestamp|now\\().*")) {
            List<String> filled = after.values().get(table).get(column.name());
            Queries.execute(
                    direct, "BEGIN", "UPDATE " + table + " SET " + Catalogue.quote(column.name()) + " = DEFAULT");
            List<String> again = after.readValues(direct, table).get(column.name());
            Queries.execute(direct, "ROLLBACK");
            expect(
                    filled.stream().distinct().count() <= 1 && filled.equals(again),
                    "a new column's default varies",
                    table);
        }
    }

    private void expectSame(String table, String kind) {
        expect(named(after.of(table, kind)).equals(named(before.of(table, kind))), "a " + kind + " changed", table);
    }

    private void expect(boolean met, String otherwise, String table) {
        if (!met) {
            objections.add(otherwise + (table.isEmpty() ? "" : ": " + table));
        }
    }

    private static List<String> named(List<Catalogue.Fact> facts) {
        return facts.stream().map(fact -> fact.name() + " " + fact.essence()).toList();
    }

    private static List<String> essences(Catalogue catalogue, String table, String kind) {
        return catalogue.of(table, kind).stream().map(Catalogue.Fact::essence).toList();
    }
}
