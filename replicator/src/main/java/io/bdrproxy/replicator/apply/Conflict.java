package io.bdrproxy.replicator.apply;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two writes to one row, neither of which had seen the other.
 *
 * @param gtid of the source's write
 * @param kind the winning write and the losing one, such as {@code update-delete}
 * @param losingRow null if the loser was a delete
 */
record Conflict(
        Gtid gtid,
        ObjectName table,
        String key,
        String kind,
        String winner,
        String loser,
        @Nullable String losingRow) {

    private static final String INSERT =
            "INSERT INTO _bdr.conflict (site, source, gtid, table_schema, table_name, row_key,"
                    + " kind, winner, loser, losing_row, settled_at) VALUES ";
    private static final int STATEMENT_CHARACTERS = 64 << 10;

    /** Queues their records, many to a statement. */
    static void record(Collection<Conflict> conflicts, Target target, String source) throws SQLException, Stop {
        // A character takes up to three bytes.
        int room = Math.min(STATEMENT_CHARACTERS, target.pipe().longestPacket() / 4);
        var statement = new StringBuilder();
        for (Conflict conflict : conflicts) {
            String values = conflict.values(target.site(), source);
            if (!statement.isEmpty() && statement.length() + values.length() > room) {
                target.pipe().add(statement.toString());
                statement.setLength(0);
            }
            statement.append(statement.isEmpty() ? INSERT : ",").append(values);
        }
        if (!statement.isEmpty()) {
            target.pipe().add(statement.toString());
        }
    }

    private String values(String site, String source) {
        return "("
                + Stream.of(
                                site,
                                source,
                                gtid.toString(),
                                table.schema(),
                                table.name(),
                                key,
                                kind,
                                winner,
                                loser,
                                losingRow)
                        .map(text -> text == null ? "NULL" : Pipe.text(text))
                        .collect(joining(", "))
                + ", UTC_TIMESTAMP(6))";
    }
}
