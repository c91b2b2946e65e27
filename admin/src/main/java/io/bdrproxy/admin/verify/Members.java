package io.bdrproxy.admin.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.topology.SourceServers;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.verify.Member;
import io.bdrproxy.replicator.verify.News;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds a server for each site in the settings. */
final class Members {
    private Members() {}

    /** This site first. One whose name gives no server is told as undecided; if it is this site, there are none. */
    static List<Member> of(Settings settings, List<LinkSettings> links, Consumer<News> news) {
        List<Member> members = new ArrayList<>();
        find(settings, settings.site(), settings.backend(), false, TableFilter.ALL, news)
                .ifPresent(members::add);
        for (LinkSettings link : members.isEmpty() ? List.<LinkSettings>of() : links) {
            find(settings, link.site(), link.source(), link.replicaOnly(), link.tables(), news)
                    .ifPresent(members::add);
        }
        return members;
    }

    private static Optional<Member> find(
            Settings settings,
            String site,
            BackendSettings backend,
            boolean replica,
            TableFilter tables,
            Consumer<News> news) {
        try (Cluster cluster = backend.address().isElected() ? Cluster.open(requireNonNull(settings.consul())) : null;
                var servers = SourceServers.of(backend, settings.dns(), cluster, site, replica)) {
            return Optional.of(new Member(site, backend, servers.choose(), tables));
        } catch (SQLException failure) {
            news.accept(new News.Undecided(site, Queries.describe(failure)));
            return Optional.empty();
        }
    }
}
