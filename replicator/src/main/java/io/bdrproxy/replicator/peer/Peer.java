package io.bdrproxy.replicator.peer;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.link.LinkReport;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.cluster.topology.SourceServers;
import io.bdrproxy.replicator.LinkSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The source of one of this process's links. Each call blocks, on a connection of its own. */
public final class Peer {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** What a site says of itself. The role is a label. */
    public record Standing(String role, List<LinkReport> links) {}

    @FunctionalInterface
    private interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final LinkSettings settings;
    private final DnsSettings dns;
    private final @Nullable Cluster cluster;

    public Peer(LinkSettings settings, DnsSettings dns, @Nullable Cluster cluster) {
        this.cluster = cluster;
        this.settings = settings;
        this.dns = dns;
    }

    public String name() {
        return settings.site();
    }

    public Standing standing() throws SQLException {
        return use(
                new Standing("", List.of()),
                connection -> new Standing(SiteSchema.role(connection, name()), LinkReport.all(connection, name())));
    }

    /** Its link from that site, even if that has been removed. */
    Optional<LinkRow> linkFrom(String site) throws SQLException {
        return use(List.<LinkRow>of(), connection -> LinkRow.all(connection, name())).stream()
                .filter(link -> link.source().equals(site))
                .findFirst();
    }

    /** The source of a migration has no {@code _bdr}, and its account may not look for one. */
    private <T> T use(T ofMigration, Work<T> work) throws SQLException {
        if (settings.shipsAllDdl()) {
            return ofMigration;
        }
        try (var servers = SourceServers.of(settings.source(), dns, cluster, name(), settings.replicaOnly());
                Connection connection =
                        new ServiceLogin(settings.source(), servers.choose(), TIMEOUT).getConnection()) {
            Optional<String> stranger = SiteSchema.obstacle(connection, name());
            if (stranger.isPresent()) {
                throw new SQLException("at " + settings.source().address() + ", " + stranger.get());
            }
            return work.run(connection);
        }
    }
}
