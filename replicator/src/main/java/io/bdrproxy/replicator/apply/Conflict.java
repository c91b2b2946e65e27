package io.bdrproxy.replicator.apply;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.write.Pipe;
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

    String insertion(String site, String source) {
        return "INSERT INTO _bdr.conflict (site, source, gtid, table_schema, table_name, row_key, kind, winner, loser,"
                + " losing_row, settled_at) VALUES ("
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
