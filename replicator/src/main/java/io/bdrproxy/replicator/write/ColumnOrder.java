package io.bdrproxy.replicator.write;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;

/** Row events find columns by their places, which DDL that was kept out of the binlog may have changed unseen. */
final class ColumnOrder {
    private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=\\d+");

    private final Pipe pipe;
    /** Listing a table's columns takes the server many times as long as printing its definition. */
    private final Map<Table, String> checked = new WeakHashMap<>();

    ColumnOrder(Pipe pipe) {
        this.pipe = pipe;
    }

    /** The transaction must have used the table, so that it stays as it is. */
    void require(Table table) throws SQLException, Stop {
        String name = table.name().quoted();
        String definition = COUNTER.matcher(
                        pipe.ask("SHOW CREATE TABLE " + name).getFirst().text(1))
                .replaceFirst("");
        if (definition.equals(checked.get(table))) {
            return;
        }
        List<String> names = pipe.ask("SHOW COLUMNS FROM " + name).stream()
                .map(row -> row.text(0))
                .toList();
        if (!names.equals(table.columns().stream().map(Column::name).toList())) {
            throw new Stop("the columns of " + table + " have changed at the target since they were read");
        }
        checked.put(table, definition);
    }
}
