package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.dns.NameResolver;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.topology.FirstServer;
import io.bdrproxy.cluster.topology.SourceServers;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the server that {@code run} would take. */
record ServerFinder(DnsSettings dns, @Nullable Cluster cluster, Report report) {
    /**
     * Empty, with the problem reported, if the name or Consul gives none.
     *
     * @param keys what comes before the name of one of that server's settings
     */
    Optional<InetSocketAddress> find(BackendSettings server, String site, String keys) {
        Address name = server.address();
        if (name.isElected()) {
            return master(server, site);
        }
        return name.literal().or(() -> lookUp(server, site, keys));
    }

    private Optional<InetSocketAddress> master(BackendSettings account, String site) {
        try (var servers = SourceServers.of(account, dns, cluster, site, false)) {
            return Optional.of(servers.choose());
        } catch (SQLException failure) {
            report.add(PROBLEM, failure.getMessage() + ".", List.of());
            return Optional.empty();
        }
    }

    private Optional<InetSocketAddress> lookUp(BackendSettings server, String site, String keys) {
        String host = server.address().host();
        try (var resolver = new NameResolver(host, dns)) {
            return switch (resolver.lookUp(null).join()) {
                case Lookup.Found found -> {
                    report.ok(host + " points at " + found);
                    yield Optional.of(FirstServer.among(found, server, site));
                }
                case Lookup.Failed(String cause) -> {
                    report.add(
                            PROBLEM,
                            host + " cannot be looked up: " + cause + ". Check " + keys + "address and dns.servers.",
                            List.of());
                    yield Optional.empty();
                }
            };
        }
    }
}
