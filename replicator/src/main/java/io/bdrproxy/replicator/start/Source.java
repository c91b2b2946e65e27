package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * The site that a link reads, at one of its servers.
 *
 * @param login opens another connection to the same server
 */
public record Source(String site, ServiceLogin login, Connection connection) {
    private static final Set<Integer> DENIED = Set.of(1044, 1142);

    /** Its own links, less those that were removed. */
    public List<LinkRow> links() throws SQLException {
        return links(connection, site);
    }

    /** The same on any connection to that site. */
    public static List<LinkRow> links(Connection connection, String site) throws SQLException {
        try {
            return LinkRow.all(connection, site).stream()
                    .filter(row -> !row.removed())
                    .toList();
        } catch (SQLException failure) {
            // The source of a migration has no _bdr, and says so only to an account that could read it.
            if (DENIED.contains(failure.getErrorCode())) {
                return List.of();
            }
            throw failure;
        }
    }

    public boolean isReadOnly() throws SQLException {
        return Queries.list(connection, "SELECT " + Server.READ_ONLY, row -> row.getBoolean(1))
                .getFirst();
    }
}
