package io.bdrproxy.admin.page;

import io.bdrproxy.cluster.agent.Agent;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.site.Health;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.bdrproxy.replicator.link.LinkStatus;
import io.bdrproxy.replicator.peer.Peer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a process that the page and the metrics report on. No supplier may block.
 *
 * @param proxy null if it has none
 */
public record StatusSources(
        Site site,
        DataSource service,
        Supplier<Health> health,
        BooleanSupplier drained,
        Supplier<BackendStatus> backend,
        @Nullable ProxyStats proxy,
        List<Supplier<LinkStatus>> links,
        List<Peer> peers,
        @Nullable Cluster cluster,
        @Nullable Agent agent) {}
