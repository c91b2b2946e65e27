package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The rows of another site that a dump or the servers' own replication has brought into this {@code _bdr}. */
final class CopiedRows {
    private static final List<String> TABLES =
            List.of("drain", "drain_holdout", "question", "conflict", "intervention", "link_version", "link", "stamp");
    private static final int ROWS_AT_A_TIME = 500;

    private CopiedRows() {}

    /** The site's own row goes last, so that its name is still known after a failure. */
    static void delete(Connection connection, String site) throws SQLException {
        for (String table : TABLES) {
            delete(connection, "_bdr." + table + " WHERE site = ?", site);
        }
        delete(connection, "_bdr.site WHERE name = ?", site);
    }

    private static void delete(Connection connection, String rows, String site) throws SQLException {
        try {
            // A DELETE that finds nothing would still wait for the lock on a running link's row, if that comes next.
            while (!Queries.list(connection, "SELECT 1 FROM " + rows + " LIMIT 1", row -> row.getInt(1), site)
                    .isEmpty()) {
                Queries.update(connection, "DELETE FROM " + rows + " LIMIT " + ROWS_AT_A_TIME, site);
            }
        } catch (SQLException failure) {
            if (!SiteSchema.isMissing(failure)) {
                throw failure;
            }
        }
    }
}
