package io.bdrproxy.admin.page;

import io.bdrproxy.cluster.link.ConflictSummary;
import io.bdrproxy.cluster.link.LinkReport;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.cluster.site.StampRecord;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/** What the page takes from this site's {@code _bdr}, with users' data left out. Reading it writes nothing. */
record Records(String role, List<LinkReport> links, List<Ddl> ddl, List<ConflictSummary> conflicts) {
    private static final int ROWS = 8;

    record Ddl(Instant time, String origin, String schema, String statement, String outcome) {
        static Ddl of(StampRecord stamp) {
            return new Ddl(
                    stamp.time(), stamp.origin(), stamp.schema(), Literals.hide(stamp.statement()), stamp.outcome());
        }
    }

    static Records read(Site site, DataSource service) throws SQLException, SiteException {
        String role;
        List<LinkReport> links;
        List<ConflictSummary> conflicts;
        try (Connection connection = service.getConnection()) {
            Optional<String> obstacle = SiteSchema.obstacle(connection, site.name());
            if (obstacle.isPresent()) {
                throw new SiteException(obstacle.get());
            }
            role = SiteSchema.role(connection, site.name());
            links = LinkReport.all(connection, site.name());
            conflicts = links.isEmpty() ? List.of() : ConflictSummary.recent(connection, site.name(), ROWS);
        }
        return new Records(role, links, site.history(ROWS).stream().map(Ddl::of).toList(), conflicts);
    }
}
