package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code _bdr.conflict}.
 *
 * @param table {@code schema.table}
 * @param losingRow null if a delete lost
 */
public record ConflictRecord(
        String table,
        String key,
        String kind,
        String winner,
        String loser,
        @Nullable String losingRow,
        String gtid,
        Instant time) {

    private static final int SMALL_ROW_BYTES = 4096;

    /** For all the larger losing rows together. */
    private static final long BUDGET_BYTES = 4 << 20;

    private static final String RECENT = """
            SELECT CONCAT(table_schema, '.', table_name), row_key, kind, winner, loser,
              IF(LENGTH(losing_row) <= ?, losing_row, NULL), gtid, settled_at, id, LENGTH(losing_row)
            FROM _bdr.conflict WHERE site = ? ORDER BY id DESC LIMIT ?""";

    private record Listed(ConflictRecord conflict, long id, long bytes) {}

    /** The newest first. In place of a losing row that would make the list too large stands the query that gives it. */
    public static List<ConflictRecord> recent(Site site, int limit) throws SiteException {
        return site.use(connection -> {
            try {
                return complete(
                        connection,
                        Queries.list(connection, RECENT, ConflictRecord::read, SMALL_ROW_BYTES, site.name(), limit),
                        site.name());
            } catch (SQLException failure) {
                if (SiteSchema.isMissing(failure)) {
                    return List.of();
                }
                throw failure;
            }
        });
    }

    private static Listed read(ResultSet row) throws SQLException {
        return new Listed(
                new ConflictRecord(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getString(6),
                        row.getString(7),
                        row.getObject(8, LocalDateTime.class).toInstant(ZoneOffset.UTC)),
                row.getLong(9),
                row.getLong(10));
    }

    private static List<ConflictRecord> complete(Connection connection, List<Listed> list, String site)
            throws SQLException {
        List<ConflictRecord> conflicts = new ArrayList<>();
        long left = BUDGET_BYTES;
        for (Listed listed : list) {
            String query = "SELECT losing_row FROM _bdr.conflict WHERE id = " + listed.id() + " AND site = ";
            if (listed.bytes() <= SMALL_ROW_BYTES) {
                conflicts.add(listed.conflict());
            } else if (listed.bytes() <= left) {
                left -= listed.bytes();
                for (String whole : Queries.list(connection, query + "?", row -> row.getString(1), site)) {
                    conflicts.add(listed.conflict().with(whole));
                }
            } else {
                conflicts.add(listed.conflict().with(listed.bytes() + " bytes: " + query + "'" + site + "'"));
            }
        }
        return conflicts;
    }

    private ConflictRecord with(String row) {
        return new ConflictRecord(table, key, kind, winner, loser, row, gtid, time);
    }
}
