package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.TableFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the tables from which applications draw ids, which AUTO_INCREMENT settings do not keep apart. */
final class IdTables {
    /** Hibernate's, EclipseLink's, OpenJPA's, Spring Batch's and their imitations. */
    private static final Pattern COUNTER =
            Pattern.compile("(?i)(sequence_)?next_?(val(ue)?|hi(_value)?|id)|(seq(uence)?|gen)_(count|val(ue)?)");

    private static final Pattern SEQUENCE_NAME = Pattern.compile("(?i)(.*_)?seq(uences?)?");

    /** The counter, a name, and one more. Anything wider holds data. */
    private static final int MOST_COLUMNS = 3;

    private record Field(String name, boolean number, boolean autoIncrement) {}

    private IdTables() {}

    static List<String> in(Connection connection, TableFilter filter) throws SQLException {
        Map<ObjectName, List<Field>> columns = Inventory.read(
                connection,
                filter,
                "columns",
                "column_name, data_type, extra",
                row -> new Field(
                        row.getString("column_name"),
                        row.getString("data_type").matches("(tiny|small|medium|big)?int|decimal"),
                        String.valueOf(row.getString("extra")).contains("auto_increment")));
        List<String> found = new ArrayList<>();
        for (Map.Entry<ObjectName, String> entry :
                Inventory.types(connection, filter).entrySet()) {
            ObjectName table = entry.getKey();
            boolean handsOutIds = switch (entry.getValue()) {
                case "SEQUENCE" -> !followsAutoIncrement(connection, table);
                case "VIEW" -> false;
                default -> isCounter(table, columns.getOrDefault(table, List.of()));
            };
            if (handsOutIds) {
                found.add(table.toString());
            }
        }
        return found;
    }

    private static boolean isCounter(ObjectName table, List<Field> fields) {
        boolean namedSo = SEQUENCE_NAME.matcher(table.name()).matches();
        return fields.size() <= MOST_COLUMNS
                && fields.stream()
                        .filter(field -> field.number() && !field.autoIncrement())
                        .anyMatch(field ->
                                namedSo || COUNTER.matcher(field.name()).matches());
    }

    /** MariaDB gives a sequence with INCREMENT BY 0 the server's own increment and offset. */
    private static boolean followsAutoIncrement(Connection connection, ObjectName sequence) throws SQLException {
        return Queries.list(connection, "SELECT increment FROM " + sequence.quoted(), row -> row.getLong(1))
                .contains(0L);
    }
}
