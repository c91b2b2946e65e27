package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.server.Server.Row;
import io.bdrproxy.cluster.site.Site;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks what {@code _bdr} holds. */
final class StateCheck {

    /** Unknown database, and unknown table. */
    private static final Set<Integer> NOT_CREATED = Set.of(1049, 1146);

    private StateCheck() {}

    /** Reports, and returns the names of the sites that have rows there. */
    static List<String> run(Server server, String site, Report report) throws SQLException {
        List<Row> rows = rows(server);
        List<String> sites = rows.stream().map(row -> row.get("name")).toList();
        Optional<Row> own =
                rows.stream().filter(row -> row.get("name").equals(site)).findFirst();
        int format = rows.stream()
                .mapToInt(row -> Integer.parseInt(row.get("format")))
                .max()
                .orElse(Site.FORMAT);
        if (format > Site.FORMAT) {
            report.add(
                    PROBLEM,
                    "_bdr has format " + format + ", and this version knows formats up to " + Site.FORMAT
                            + ", so it refuses managed DDL. Upgrade bdr-proxy.",
                    List.of());
        } else if (rows.isEmpty()) {
            report.ok("_bdr holds no site yet; the first run sets it up");
        } else if (own.isEmpty()) {
            report.add(
                    PROBLEM,
                    "_bdr holds only the rows of " + String.join(", ", sites) + ", so managed DDL is refused. If this"
                            + " server belongs to that site, correct site or backend.address in the settings. If it"
                            + " is really " + site + ", send this through the running proxy:",
                    List.of("ADMIN ADOPT BDR SITE"));
        } else {
            String role = own.get().get("role");
            report.ok("_bdr holds site " + site + ", with " + (role.isEmpty() ? "no role" : "the role " + role));
        }
        return sites;
    }

    private static List<Row> rows(Server server) throws SQLException {
        try {
            return server.query("SELECT name, role, format FROM `_bdr`.`site` ORDER BY name");
        } catch (SQLException failure) {
            if (NOT_CREATED.contains(failure.getErrorCode())) {
                return List.of();
            }
            throw failure;
        }
    }
}
