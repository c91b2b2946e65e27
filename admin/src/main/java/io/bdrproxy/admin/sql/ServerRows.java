package io.bdrproxy.admin.sql;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.SiteView;
import io.bdrproxy.cluster.site.SiteException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of {@code ADMIN SHOW BDR SERVERS}. */
final class ServerRows {
    static final List<String> COLUMNS = List.of(
            "SERVER", "ADDRESS", "MASTER", "STATE", "WEIGHT", "LAG_SECONDS", "ACKNOWLEDGES", "REASON", "PROBLEM");

    private ServerRows() {}

    static List<List<@Nullable String>> of(@Nullable Cluster cluster, String site) throws SiteException {
        if (cluster == null) {
            throw new SiteException("This process has no consul in its settings. See ADMIN SHOW BDR BACKEND.");
        }
        SiteView view = cluster.view(site);
        if (view.servers().isEmpty()) {
            throw new SiteException("No server is known: " + view.reason() + ".");
        }
        return view.servers().stream()
                .map(server -> row(server, view.problem()))
                .toList();
    }

    private static List<@Nullable String> row(SiteView.Server server, String problem) {
        return Arrays.<@Nullable String>asList(
                server.name(),
                server.address().toString(),
                server.master() ? "yes" : "no",
                server.state(),
                Integer.toString(server.weight()),
                server.lagSeconds() == null ? null : server.lagSeconds().toString(),
                server.acknowledges() ? "yes" : "no",
                server.detail(),
                problem);
    }
}
