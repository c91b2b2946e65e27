package io.bdrproxy.cluster.topology;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.BackendSettings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A topology as its owner sees it. Subscribe first, and then start it. */
public interface TopologySource extends Topology, AutoCloseable {
    /** The source for {@code backend.address}. The hold timeout is how long clients wait for a master. */
    static TopologySource of(
            BackendSettings backend, DnsSettings dns, @Nullable Cluster cluster, String site, Duration holdTimeout) {
        if (backend.address().isElected()) {
            return ElectedTopology.create(backend, dns, requireNonNull(cluster), site, holdTimeout);
        }
        Optional<InetSocketAddress> literal = backend.address().literal();
        return literal.isPresent()
                ? new FixedTopology(backend.address(), literal.get())
                : DnsTopology.create(backend, dns, site, holdTimeout);
    }

    /** Returns at once, whether or not the name and the server are there yet. */
    void start();

    BackendStatus status();

    @Override
    void close();
}
