package io.bdrproxy.replicator.conflict;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** The rows for which a repair has chosen another site's values over a source's writes that had not arrived yet. */
public final class Overrules {
    public static final String DEFINITION = """
            CREATE TABLE IF NOT EXISTS _bdr.overrule (
              site VARCHAR(64) NOT NULL,
              source VARCHAR(64) NOT NULL,
              key_high BIGINT NOT NULL,
              key_low BIGINT NOT NULL,
              position TEXT NOT NULL,
              PRIMARY KEY (site, source, key_high, key_low)
            )""";

    private final Map<RowKey, GtidPosition> upTo = new HashMap<>();

    /** Those of one link. */
    public Overrules(Connection target, String site, String source) throws SQLException {
        Map<String, GtidPosition> positions = new HashMap<>();
        try {
            Queries.list(
                            target,
                            "SELECT key_high, key_low, position FROM _bdr.overrule WHERE site = ? AND source = ?",
                            row -> Map.entry(
                                    new RowKey(row.getLong(1), row.getLong(2)),
                                    positions.computeIfAbsent(row.getString(3), GtidPosition::parse)),
                            site,
                            source)
                    .forEach(entry -> upTo.put(entry.getKey(), entry.getValue()));
        } catch (SQLException failure) {
            if (!SiteSchema.isMissing(failure)) {
                throw failure;
            }
        }
    }

    /** The statement that overrules the source's writes to a row, up to that position of its log. */
    public static String insertion(String site, String source, RowKey key, GtidPosition position) {
        return "REPLACE INTO _bdr.overrule VALUES (" + Pipe.text(site) + ", " + Pipe.text(source) + ", " + key.high()
                + ", " + key.low() + ", " + Pipe.text(position.toString()) + ")";
    }

    /** Deletes those that a link at this position has left behind. */
    public static void prune(Connection target, String site, String source, GtidPosition reached) throws SQLException {
        String link = " FROM _bdr.overrule WHERE site = ? AND source = ?";
        for (String position :
                Queries.list(target, "SELECT DISTINCT position" + link, row -> row.getString(1), site, source)) {
            if (reached.containsAll(GtidPosition.parse(position))) {
                Queries.update(target, "DELETE" + link + " AND position = ?", site, source, position);
            }
        }
    }

    /** Whether that transaction's change to the row is to be left out. */
    public boolean covers(RowKey key, Gtid gtid) {
        GtidPosition position = upTo.get(key);
        return position != null && position.contains(gtid);
    }
}
