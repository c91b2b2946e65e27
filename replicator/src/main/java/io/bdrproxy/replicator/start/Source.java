package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The site that a link reads, at one of its servers.
 *
 * @param login opens another connection to the same server
 */
public record Source(String site, ServiceLogin login, Connection connection) {
    /** Its own links, less those that were removed. */
    public List<LinkRow> links() throws SQLException {
        return LinkRow.all(connection, site).stream()
                .filter(row -> !row.removed())
                .toList();
    }

    public boolean isReadOnly() throws SQLException {
        return Queries.list(
                        connection,
                        "SELECT @@read_only, @@innodb_read_only",
                        row -> Stream.of(row.getString(1), row.getString(2))
                                .anyMatch(value -> !List.of("0", "OFF").contains(value)))
                .getFirst();
    }
}
