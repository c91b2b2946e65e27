package io.bdrproxy.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Compares tables byte for byte, by column name. The servers make the digests, so a table may be of any size. */
public final class Contents {
    private static final int ROWS_SEARCHED = 20_000;
    private static final int ROWS_SHOWN = 5;
    private static final Pattern RAW = Pattern.compile(".*(geom|point|linestring|polygon).*|bit|vector");

    /** @param bytes an expression for the column's exact value */
    private record Column(String name, String bytes) {}

    private Contents() {}

    /** Compares {@code schema} or {@code schema.table} at two servers, each given with its name. */
    public static Optional<String> difference(String name, String first, Login atFirst, String second, Login atSecond)
            throws SQLException {
        try (Connection one = connect(atFirst);
                Connection other = connect(atSecond)) {
            String where = " at " + first + " and " + second + ": ";
            Map<String, List<Column>> tables = tables(one, name);
            Map<String, List<Column>> otherTables = tables(other, name);
            if (tables.isEmpty() || !names(tables).equals(names(otherTables))) {
                return Optional.of(name + " has no table, or not the same columns" + where + names(tables) + " and "
                        + names(otherTables));
            }
            for (String table : tables.keySet()) {
                List<Column> columns = tables.get(table);
                List<Column> otherColumns = otherTables.get(table);
                List<String> digest = digest(one, table, columns);
                List<String> otherDigest = digest(other, table, otherColumns);
                if (!digest.equals(otherDigest)) {
                    List<String> rows = rows(one, table, columns);
                    List<String> otherRows = rows(other, table, otherColumns);
                    return Optional.of(table + " differs" + where + digest.getFirst() + " and " + otherDigest.getFirst()
                            + " rows.\nOnly at " + first + ": " + surplus(rows, otherRows) + "\nOnly at " + second
                            + ": "
                            + surplus(otherRows, rows));
                }
            }
            return Optional.empty();
        }
    }

    private static Connection connect(Login server) throws SQLException {
        Connection connection = server.connect();
        Queries.execute(connection, "SET time_zone = '+00:00', sql_mode = ''");
        return connection;
    }

    private static Map<String, List<Column>> tables(Connection connection, String name) throws SQLException {
        String[] parts = name.split("\\.", 2);
        Map<String, List<Column>> tables = new TreeMap<>();
        for (List<String> table : Queries.rows(connection, "SHOW FULL TABLES FROM " + ObjectName.quote(parts[0]))) {
            if (parts.length == 1
                    ? table.get(1).equals("BASE TABLE")
                    : table.getFirst().equals(parts[1])) {
                String quoted = new ObjectName(parts[0], table.getFirst()).quoted();
                tables.put(
                        quoted,
                        Queries.rows(connection, "SHOW COLUMNS FROM " + quoted).stream()
                                .map(column ->
                                        column(column.get(0), column.get(1).split("[ (]", 2)[0]))
                                .sorted(Comparator.comparing(Column::name))
                                .toList());
            }
        }
        return tables;
    }

    /** A FLOAT is printed with six digits, and as a DOUBLE with all that it has. */
    private static Column column(String name, String type) {
        String quoted = ObjectName.quote(name);
        if (RAW.matcher(type).matches()) {
            return new Column(name, "HEX(" + quoted + ")");
        }
        boolean floating = type.equals("float") || type.equals("double");
        return new Column(name, "CAST(" + quoted + (floating ? " * 1e0" : "") + " AS BINARY)");
    }

    private static List<String> names(Map<String, List<Column>> tables) {
        return tables.entrySet().stream()
                .map(table -> table.getKey()
                        + table.getValue().stream().map(Column::name).toList())
                .toList();
    }

    private static String hash(List<Column> columns) {
        return columns.stream()
                .map(column -> "IFNULL(SHA2(" + column.bytes() + ", 256), 'null')")
                .collect(joining(", ", "LEFT(SHA2(CONCAT_WS(',', ", "), 256), 15)"));
    }

    private static List<String> digest(Connection connection, String table, List<Column> columns) throws SQLException {
        String query = "SELECT COUNT(*), SUM(CAST(CONV(" + hash(columns) + ", 16, 10) AS UNSIGNED)) FROM " + table;
        return Queries.rows(connection, query).getFirst();
    }

    private static List<String> rows(Connection connection, String table, List<Column> columns) throws SQLException {
        String values = columns.stream()
                .map(column -> "HEX(LEFT(" + column.bytes() + ", 60))")
                .collect(joining(", "));
        String query = "SELECT " + values + ", " + hash(columns) + " FROM " + table + " LIMIT " + ROWS_SEARCHED;
        return Queries.rows(connection, query).stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).name() + "=" + readable(row.get(i)))
                        .collect(joining(", ", "\n  ", " #" + row.getLast())))
                .toList();
    }

    private static String readable(String hex) {
        if (hex == null) {
            return "NULL";
        }
        String text = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
        return text.matches("\\p{Print}*") ? "'" + text + "'" : "0x" + hex;
    }

    private static String surplus(List<String> rows, List<String> others) {
        Map<String, Integer> counts = new HashMap<>();
        others.forEach(row -> counts.merge(row, 1, Integer::sum));
        return rows.stream()
                .filter(row -> counts.merge(row, -1, Integer::sum) < 0)
                .limit(ROWS_SHOWN)
                .collect(joining());
    }
}
