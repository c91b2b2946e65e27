package io.bdrproxy.admin.cli;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.http.Endpoints;
import io.bdrproxy.admin.http.Metrics;
import io.bdrproxy.admin.page.StatusPage;
import io.bdrproxy.admin.page.StatusSources;
import io.bdrproxy.admin.sql.BdrStatements;
import io.bdrproxy.cluster.agent.Agent;
import io.bdrproxy.cluster.agent.AgentSettings;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.drain.DrainWatch;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.ServiceAccount;
import io.bdrproxy.cluster.site.Health;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteMonitor;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.cluster.topology.TopologySource;
import io.bdrproxy.proxy.server.ProxyServer;
import io.bdrproxy.proxy.server.ProxySettings;
import io.bdrproxy.replicator.link.Link;
import io.bdrproxy.replicator.link.LinkStatus;
import io.bdrproxy.replicator.peer.Answerer;
import io.bdrproxy.replicator.peer.Peer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that one settings file asks for, running. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    private final Settings settings;
    private final @Nullable Cluster cluster;
    private final @Nullable Agent agent;
    private final TopologySource topology;
    private final ServiceAccount account;
    private final Site site;
    private final SiteMonitor monitor;
    private final DrainWatch drain;
    private final List<Peer> peers;
    private final List<Link> links;
    private @Nullable ProxyServer proxy;
    private @Nullable Endpoints endpoints;
    private @Nullable StatusPage page;
    private volatile boolean stopping;

    private Node(Settings settings) {
        this.settings = settings;
        ProxySettings listening = settings.proxy();
        ConsulSettings consul = settings.consul();
        this.cluster = consul == null ? null : Cluster.open(consul);
        AgentSettings ward = settings.agent();
        this.agent = ward == null || cluster == null
                ? null
                : new Agent(settings.site(), ward, settings.backend(), settings.dns(), cluster);
        this.topology = TopologySource.of(
                settings.backend(),
                settings.dns(),
                cluster,
                settings.site(),
                listening == null ? ProxySettings.DEFAULT_HOLD_TIMEOUT : listening.holdTimeout());
        this.account = new ServiceAccount(settings.backend());
        this.site = new Site(settings.site(), account);
        this.monitor = new SiteMonitor(site);
        this.drain = DrainWatch.start(site);
        this.links = settings.links().stream()
                .map(link -> new Link(
                        settings.site(),
                        settings.backend(),
                        topology,
                        settings.dns(),
                        cluster,
                        link,
                        settings.scratch()))
                .toList();
        this.peers = settings.links().stream()
                .map(link -> new Peer(link, settings.dns(), cluster))
                .toList();
        var answerer = new Answerer(
                settings.site(), account.dataSource(), settings.backend(), topology, settings.scratch(), peers, links);
        site.regularly(answerer::look);
    }

    /**
     * Opens the ports and returns. The database need not be up: the node is ready once it is.
     *
     * @throws IOException with a message for the operator, if a port or a certificate cannot be used
     */
    public static Node start(Settings settings) throws IOException {
        var node = new Node(settings);
        try {
            node.open();
            return node;
        } catch (IOException | RuntimeException failure) {
            node.release();
            throw failure;
        }
    }

    private synchronized void open() throws IOException {
        for (Link link : links) {
            link.loadPlugins();
        }
        follow(topology.current());
        topology.subscribe(snapshot -> {
            follow(snapshot);
            return CompletableFuture.completedStage(snapshot);
        });
        ProxySettings listening = settings.proxy();
        if (listening != null) {
            proxy = ProxyServer.start(
                    listening,
                    settings.backend(),
                    site,
                    account.dataSource(),
                    new BdrStatements(site, drain, topology::status, cluster),
                    drain,
                    topology);
        }
        Address http = settings.http();
        if (http != null) {
            var sources = new StatusSources(
                    site,
                    account.dataSource(),
                    this::health,
                    drain::isDrained,
                    topology::status,
                    proxy == null ? null : proxy.stats(),
                    links.stream()
                            .<Supplier<LinkStatus>>map(link -> link::status)
                            .toList(),
                    peers,
                    cluster,
                    agent);
            page = new StatusPage(sources);
            endpoints = Endpoints.start(http, this::health, this::started, new Metrics(sources)::scrape, page::render);
        }
        LOG.info(
                "Site {} has started, with {} and {}",
                settings.site(),
                listening == null ? "no proxy, since listen is not set," : "its proxy",
                http == null ? "no probes or metrics" : "probes and metrics on " + http);
        // Last, so that a start that fails has written nothing to the database.
        if (agent != null) {
            agent.start();
        }
        // An agent by itself has no use for the master, and no endpoint to say how that is.
        if (agent == null || listening != null || http != null || !links.isEmpty()) {
            topology.start();
            monitor.start().thenRun(drain::answered).thenRun(this::startLinks);
        }
    }

    private synchronized void startLinks() {
        if (!stopping) {
            links.forEach(Link::start);
        }
    }

    private void follow(Snapshot snapshot) {
        account.use(snapshot.access() == Access.CLOSED ? null : snapshot.server());
    }

    /** What {@code /readyz} says. It never waits. */
    public Health health() {
        return drain.limit(started());
    }

    /** What {@code /startupz} says: the same, but for a drain. */
    private Health started() {
        if (stopping) {
            return new Health(false, "The process is shutting down.");
        }
        // The monitor waits some seconds for a server, so an ordinary switchover takes no process out of service.
        Health health = monitor.health();
        Snapshot snapshot = topology.current();
        if (!health.ready()) {
            return snapshot.access() == Access.CLOSED ? new Health(false, snapshot.reason()) : health;
        }
        return withLinks(health);
    }

    /** A site whose link has no position may lack the other's data, so clients should prefer that one. */
    private Health withLinks(Health database) {
        String waiting = links.stream()
                .map(Link::status)
                .filter(link -> !link.positioned())
                .map(link -> "The link from " + link.source() + " has no position yet. ")
                .collect(joining());
        return waiting.isEmpty()
                ? database
                : new Health(
                        false,
                        waiting
                                + (database.detail().isEmpty()
                                        ? "ADMIN SHOW BDR LINKS or the log says why."
                                        : database.detail()));
    }

    /** Lets open transactions finish, then stops. The probes answer to the last. */
    @Override
    public synchronized void close() {
        if (!stopping) {
            stopping = true;
            LOG.info("Stopping");
            release();
            LOG.info("Stopped");
        }
    }

    private synchronized void release() {
        // First, so that a copy that stands by takes over while the proxy drains.
        links.forEach(Link::close);
        if (agent != null) {
            agent.close();
        }
        if (proxy != null) {
            proxy.close();
        }
        monitor.close();
        topology.close();
        account.close();
        if (cluster != null) {
            cluster.close();
        }
        if (endpoints != null) {
            endpoints.close();
        }
        if (page != null) {
            page.close();
        }
    }
}
