package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** A {@link ConflictRecord} without its key and its row, which are never read. */
public record ConflictSummary(String table, String kind, String winner, String loser, Instant time) {
    /** The newest first, at a site that has links. */
    public static List<ConflictSummary> recent(Connection connection, String site, int limit) throws SQLException {
        return Queries.list(
                connection,
                """
                SELECT CONCAT(table_schema, '.', table_name), kind, winner, loser, settled_at
                FROM _bdr.conflict WHERE site = ? ORDER BY id DESC LIMIT ?""",
                row -> new ConflictSummary(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getObject(5, LocalDateTime.class).toInstant(ZoneOffset.UTC)),
                site,
                limit);
    }
}
