package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Oversight;
import io.bdrproxy.cluster.topology.Shipping;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.cluster.topology.SourceServers;
import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.OwnRow;
import io.bdrproxy.replicator.plugin.Plugins;
import io.bdrproxy.replicator.write.Pipe;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries one site's changes into this one, on threads of its own, for as long as the process runs. */
public final class Link implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration AFTER_A_FAULT = Duration.ofSeconds(5);
    private static final Duration CLOSING = Duration.ofSeconds(2);

    private final String site;
    private final BackendSettings backend;
    private final Topology topology;
    private final LinkSettings settings;
    private final Path scratch;
    private final InstantSource clock = InstantSource.system();
    private final SourceServers upstream;
    private final Supplier<Shipping> shipping;
    private final Plugins plugins;
    private final Gauges gauges;
    private final Thread thread;
    private @Nullable Connection connection;
    private long generation;
    private volatile boolean closed;

    /** Subscribes to the site's topology, so it must be built before that starts. */
    public Link(
            String site,
            BackendSettings backend,
            Topology topology,
            DnsSettings dns,
            @Nullable Cluster cluster,
            LinkSettings settings,
            Path scratch) {
        this.site = site;
        this.backend = backend;
        this.topology = topology;
        this.settings = settings;
        this.scratch = scratch;
        this.upstream = SourceServers.of(settings.source(), dns, cluster, settings.site(), settings.replicaOnly());
        this.shipping = () -> new Shipping(settings.source(), dns, cluster, settings.site());
        this.plugins = new Plugins(settings.site(), settings.plugins());
        this.gauges = new Gauges(settings.site(), clock);
        this.thread =
                Thread.ofPlatform().name("link-" + settings.site()).daemon().unstarted(this::run);
        topology.subscribe(this::follow);
    }

    /** Comes before {@link #start}. The exception's message is for the operator. */
    public void loadPlugins() throws IOException {
        plugins.load(site);
    }

    public void start() {

        thread.start();
    }

    /** It never waits. */
    public LinkStatus status() {
        return gauges.status();
    }

    private void run() {
        while (!closed) {
            Duration rest = RETRY;
            try {
                connectAndHold();
            } catch (SQLException failure) {
                topology.serverFailed();
                ended(LinkState.DISCONNECTED, Reporter.blame(settings, failure));
            } catch (Stop stop) {
                ended(LinkState.STOPPED, String.valueOf(stop.getMessage()));
            } catch (RuntimeException | Error fault) {
                if (!closed) {
                    LOG.error(
                            "The link from {} failed, and will start again from its checkpoint",
                            settings.site(),
                            fault);
                }
                ended(LinkState.STOPPED, fault.toString());
                rest = AFTER_A_FAULT;
            }
            gauges.working(false);
            Waiting.pause(rest);
        }
    }

    private void ended(LinkState state, String reason) {
        if (!closed) {
            gauges.state(state, reason);
        }
    }

    private void connectAndHold() throws SQLException, Stop {
        Snapshot snapshot = topology.current();
        InetSocketAddress server = snapshot.server();
        if (server == null || snapshot.access() != Access.OPEN) {
            throw new SQLException(snapshot.reason());
        }
        var login = ServiceLogin.watched(backend, server);
        try (Connection opened = login.getConnection();
                var pipe = new Pipe(opened)) {
            requireAdmission();
            if (use(opened, snapshot)) {
                var target = new Target(site, backend.user(), login, pipe, new OwnRow(site, settings.site(), pipe));
                new Holder(target, settings, upstream, shipping, plugins, gauges, scratch, clock).hold();
            }
        }
    }

    private void requireAdmission() throws SQLException {
        Oversight oversight = topology.oversight();
        String refusal = oversight == null
                ? ""
                : oversight.admit(backend.user()).toCompletableFuture().join();
        if (!refusal.isEmpty()) {
            throw new SQLException(refusal);
        }
    }

    private synchronized boolean use(Connection opened, Snapshot snapshot) {
        connection = opened;
        generation = snapshot.generation();
        return !closed && isUsable(topology.current());
    }

    private boolean isUsable(Snapshot snapshot) {
        return snapshot.generation() == generation && snapshot.access() == Access.OPEN;
    }

    /** A batch that is cut off is applied again on the next master, since its checkpoint goes with it. */
    private synchronized CompletionStage<?> follow(Snapshot snapshot) {
        return isUsable(snapshot) ? CompletableFuture.completedStage(snapshot) : cut();
    }

    private synchronized CompletableFuture<?> cut() {
        Connection open = connection;
        connection = null;
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        if (open != null) {
                            open.abort(Runnable::run);
                        }
                    } catch (SQLException alreadyBroken) {
                        // The socket is closed either way.
                    }
                },
                Thread::startVirtualThread);
    }

    @Override
    public void close() {
        closed = true;
        var unused = cut();
        upstream.close();
        try {
            if (thread.isAlive()) {
                thread.join(CLOSING);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        plugins.close();
    }
}
