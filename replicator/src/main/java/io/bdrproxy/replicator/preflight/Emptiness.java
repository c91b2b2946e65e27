package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.TableFilter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Whether two sites hold the same tables, and no row. */
final class Emptiness {
    /** MariaDB shows a display width where MySQL shows none. */
    private static final Pattern WIDTH = Pattern.compile("^((?:tiny|small|medium|big)?int|year)\\(\\d+\\)");

    private Emptiness() {}

    static Optional<String> whyNot(Connection target, Connection source, TableFilter filter) throws SQLException {
        Map<ObjectName, String> here = Inventory.types(target, filter);
        Map<ObjectName, String> there = Inventory.types(source, filter);
        Optional<String> reason = firstWithRows(source, there, filter, Preflight.SOURCE);
        if (reason.isEmpty()) {
            reason = firstWithRows(target, here, filter, Preflight.TARGET);
        }
        if (reason.isPresent()) {
            return reason;
        }
        boolean sameKind = isMariaDb(target) == isMariaDb(source);
        Map<ObjectName, Set<String>> ours = definitions(target, here, filter, sameKind);
        Map<ObjectName, Set<String>> theirs = definitions(source, there, filter, sameKind);
        return surplus(theirs, ours, Preflight.SOURCE).or(() -> surplus(ours, theirs, Preflight.TARGET));
    }

    private static Optional<String> firstWithRows(
            Connection connection, Map<ObjectName, String> types, TableFilter filter, String place)
            throws SQLException {
        for (Map.Entry<ObjectName, String> entry : types.entrySet()) {
            ObjectName table = entry.getKey();
            if (Set.of("VIEW", "SEQUENCE").contains(entry.getValue()) || !filter.carriesRows(table)) {
                continue;
            }
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("SELECT 1 FROM " + table.quoted() + " LIMIT 1")) {
                if (rows.next()) {
                    return Optional.of(table + " holds rows at " + place);
                }
            } catch (SQLException failure) {
                if (SiteSchema.isMissing(failure)) {
                    return Optional.of(table + " has just been dropped at " + place);
                }
                throw failure;
            }
        }
        return Optional.empty();
    }

    private static Optional<String> surplus(
            Map<ObjectName, Set<String>> one, Map<ObjectName, Set<String>> other, String place) {
        for (Map.Entry<ObjectName, Set<String>> entry : one.entrySet()) {
            Set<String> held = other.get(entry.getKey());
            if (held == null) {
                return Optional.of(entry.getKey() + " exists only at " + place);
            }
            for (String fact : entry.getValue()) {
                if (!held.contains(fact)) {
                    return Optional.of(entry.getKey() + " differs: only " + place + " has " + fact);
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Each table's facts. {@code SHOW CREATE TABLE} would not do, since it spells one definition in several ways, as
     * after a dump is restored. The two kinds of server do the same with defaults, so those count only within a kind.
     */
    private static Map<ObjectName, Set<String>> definitions(
            Connection connection, Map<ObjectName, String> types, TableFilter filter, boolean sameKind)
            throws SQLException {
        Map<ObjectName, Set<String>> facts = new LinkedHashMap<>();
        types.forEach((table, type) -> facts.put(table, new TreeSet<>(Set.of("the type " + type))));
        for (Map<ObjectName, List<String>> found : List.of(
                Inventory.read(
                        connection,
                        filter,
                        "columns",
                        "column_name, column_type, collation_name, is_nullable, column_default, extra, generation_expression",
                        row -> column(row, sameKind)),
                Inventory.read(
                        connection,
                        filter,
                        "statistics",
                        "index_name, non_unique, seq_in_index, column_name, sub_part",
                        Emptiness::keyPart),
                Inventory.read(
                        connection,
                        filter,
                        "key_column_usage",
                        "column_name, referenced_table_schema, referenced_table_name, referenced_column_name",
                        Emptiness::reference))) {
            found.forEach((table, lines) ->
                    facts.computeIfAbsent(table, absent -> new TreeSet<>()).addAll(lines));
        }
        facts.values().forEach(lines -> lines.remove(""));
        return facts;
    }

    private static String column(ResultSet row, boolean sameKind) throws SQLException {
        String type = WIDTH.matcher(row.getString("column_type")).replaceFirst("$1");
        String collation = text(" ", row, "collation_name").replace("utf8_", "utf8mb3_");
        return "the column " + row.getString("column_name") + " "
                + (!sameKind && type.equals("json") ? "longtext utf8mb4_bin" : type + collation)
                + (row.getString("is_nullable").equals("NO") ? " NOT NULL" : "")
                + (sameKind
                        ? text(" DEFAULT ", row, "column_default")
                                + text(" ", row, "extra")
                                + text(" AS ", row, "generation_expression")
                        : "");
    }

    private static String keyPart(ResultSet row) throws SQLException {
        return "part " + row.getString("seq_in_index") + " of the " + (row.getInt("non_unique") == 0 ? "unique " : "")
                + "key " + row.getString("index_name") + text(" on ", row, "column_name")
                + text(", of length ", row, "sub_part");
    }

    private static String reference(ResultSet row) throws SQLException {
        return row.getString("referenced_table_name") == null
                ? ""
                : "a foreign key from " + row.getString("column_name") + text(" to ", row, "referenced_table_schema")
                        + text(".", row, "referenced_table_name") + text(".", row, "referenced_column_name");
    }

    private static String text(String prefix, ResultSet row, String column) throws SQLException {
        String value = row.getString(column);
        return value == null || (value.isEmpty() && !column.equals("column_default")) ? "" : prefix + value;
    }

    private static boolean isMariaDb(Connection connection) throws SQLException {
        return Queries.version(connection).mariaDb();
    }
}
