package io.bdrproxy.admin.sql;

import io.bdrproxy.cluster.coordinate.Standing;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.StampRecord;
import io.bdrproxy.policy.role.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The result of ADMIN SHOW BDR DDL. */
final class DdlRows {
    static final List<String> COLUMNS =
            List.of("ORIGIN", "ROLE", "STATEMENT", "SCHEMA", "USER", "TIME", "OUTCOME", "STEP", "WAITING_FOR");

    private DdlRows() {}

    /** The newest first. A hold has no stamp of its own here, and stands at the top. */
    static List<List<String>> of(Site site, int limit) throws SiteException {
        List<StampRecord> stamps = site.history(limit);
        List<List<String>> rows = new ArrayList<>();
        Optional<Standing> own = Optional.empty();
        if (site.lastKnownRole().isPresent()) {
            own = site.use(connection -> Standing.asPrimary(connection, site.name()));
            site.use(connection -> Standing.asSecondary(connection, site.name()))
                    .ifPresent(hold -> rows.add(List.of(
                            hold.origin(),
                            Role.PRIMARY.label(),
                            hold.statement(),
                            "",
                            "",
                            "",
                            "running",
                            hold.step(),
                            hold.waitingFor())));
        }
        for (StampRecord stamp : stamps) {
            Optional<Standing> standing = own.filter(found -> found.stamp() == stamp.id());
            rows.add(List.of(
                    stamp.origin(),
                    stamp.role(),
                    stamp.statement(),
                    stamp.schema(),
                    stamp.user(),
                    BdrStatements.TIME.format(stamp.time()),
                    stamp.outcome(),
                    standing.map(Standing::step).orElse(""),
                    standing.map(Standing::waitingFor).orElse("")));
        }
        return rows;
    }
}
