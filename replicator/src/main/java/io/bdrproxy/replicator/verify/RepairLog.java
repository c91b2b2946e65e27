package io.bdrproxy.replicator.verify;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.link.LinkTables;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.conflict.Overrules;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code _bdr.repair}, which keeps what each repair overwrote. */
final class RepairLog {
    private static final String DEFINITION = """
            CREATE TABLE IF NOT EXISTS _bdr.repair (
              site VARCHAR(64) NOT NULL,
              id BIGINT NOT NULL AUTO_INCREMENT,
              right_site VARCHAR(64) NOT NULL,
              table_schema VARCHAR(64) NOT NULL,
              table_name VARCHAR(64) NOT NULL,
              row_key MEDIUMTEXT NOT NULL,
              action VARCHAR(16) NOT NULL,
              copies BIGINT NOT NULL,
              piece INT NOT NULL,
              old_row LONGTEXT NULL,
              repaired_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site, id),
              KEY by_id (id)
            )""";

    private static final int FULL_CHARACTERS = 32 << 10;

    private final Pipe pipe;
    private final String site;
    private final String right;
    private final StringBuilder values = new StringBuilder();

    RepairLog(Pipe pipe, String site, String right) {
        this.pipe = pipe;
        this.site = site;
        this.right = right;
    }

    static void create(Connection connection) throws SQLException {
        for (String definition : List.of(Overrules.DEFINITION, DEFINITION)) {
            Queries.update(connection, definition + LinkTables.OPTIONS);
        }
    }

    /** A row that would not fit a packet is kept in pieces. */
    void add(Table table, String key, String action, long copies, @Nullable Row old) throws SQLException, Stop {
        String opening = "("
                + Stream.of(site, right, table.name().schema(), table.name().name(), key, action)
                        .map(Pipe::text)
                        .collect(joining(", "))
                + ", " + copies + ", UTC_TIMESTAMP(6), ";
        if (old == null) {
            queue(opening + "1, NULL)");
            return;
        }
        String text = table.describe(old);
        for (int piece = 1, start = 0; start < text.length(); piece++) {
            int end = Math.min(text.length(), start + pipe.longestPacket() / 8);
            end += Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
            queue(opening + piece + ", " + Pipe.text(text.substring(start, end)) + ")");
            start = end;
        }
    }

    private void queue(String row) throws SQLException, Stop {
        values.append(values.isEmpty() ? "" : ",").append(row);
        if (values.length() >= FULL_CHARACTERS) {
            flush();
        }
    }

    /** Hands the pipe all that has been added. */
    void flush() throws SQLException, Stop {
        if (!values.isEmpty()) {
            pipe.add(
                    "INSERT INTO _bdr.repair (site, right_site, table_schema, table_name, row_key, action, copies, repaired_at, piece, old_row) VALUES "
                            + values);
            values.setLength(0);
        }
    }
}
