package io.bdrproxy.proxy.server;

import io.bdrproxy.cluster.catalog.ServerCatalog;
import io.bdrproxy.cluster.drain.DrainWatch;
import io.bdrproxy.cluster.routine.ServerRoutines;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.policy.route.Judge;
import io.bdrproxy.proxy.dial.Dialer;
import io.bdrproxy.proxy.dial.ThreadIds;
import io.bdrproxy.proxy.guard.AdminStatements;
import io.bdrproxy.proxy.guard.GuardServices;
import io.bdrproxy.proxy.leg.MemoryBudget;
import io.bdrproxy.proxy.login.LoginRules;
import io.bdrproxy.proxy.session.ConnectionLimit;
import io.bdrproxy.proxy.session.SessionRules;
import io.bdrproxy.proxy.session.Sessions;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.bdrproxy.proxy.switchover.Switchovers;
import io.bdrproxy.proxy.tls.BackendTls;
import io.bdrproxy.proxy.tls.ServerCertificate;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening proxy. */
public final class ProxyServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProxyServer.class);

    /** Within the 30 seconds that Kubernetes allows by default. */
    private static final Duration DRAIN = Duration.ofSeconds(25);

    private final Transport transport;
    private final ServerCertificate certificate;
    private final Sessions sessions;
    private final ProxyStats stats;
    private final Channel listener;

    private ProxyServer(
            Transport transport, ServerCertificate certificate, Sessions sessions, ProxyStats stats, Channel listener) {
        this.transport = transport;
        this.certificate = certificate;
        this.sessions = sessions;
        this.stats = stats;
        this.listener = listener;
    }

    /** Starts to listen, or fails with a message for the operator. */
    public static ProxyServer start(
            ProxySettings settings,
            BackendSettings backend,
            Site site,
            DataSource service,
            AdminStatements admin,
            DrainWatch drain,
            Topology topology)
            throws IOException {
        var backendTls = new BackendTls(backend);
        var certificate = ServerCertificate.load(settings.tls());
        var transport = new Transport();
        var stats = new ProxyStats();
        var dialer = new Dialer(
                topology, new ThreadIds(), transport::newChannel, settings.loginTimeout(), settings.holdTimeout());
        var login = LoginRules.of(
                certificate,
                backendTls,
                topology.canMove() && !settings.accounts().isEmpty());
        var sessions = new Sessions(new SessionRules(
                dialer,
                new Switchovers(dialer, login, settings.accounts(), service),
                login,
                new GuardServices(
                        site, new Judge(new ServerCatalog(service), new ServerRoutines(service)), admin, stats),
                drain,
                // A growing packet briefly takes half as much again.
                new MemoryBudget(Math.min(Runtime.getRuntime().maxMemory(), PlatformDependent.maxDirectMemory()) / 2),
                ConnectionLimit.of(settings.maxConnections()),
                settings.loginTimeout()));
        drain.serve(sessions, settings.listen());
        if (topology.canMove()) {
            topology.subscribe(snapshot -> sessions.masterChanged());
        }
        try {
            Channel listener = listen(transport, settings.listen(), sessions);
            LOG.info("Listening on {} for the database at {}", settings.listen(), backend.address());
            return new ProxyServer(transport, certificate, sessions, stats, listener);
        } catch (IOException e) {
            certificate.close();
            stop(transport);
            throw e;
        }
    }

    private static Channel listen(Transport transport, Address address, Sessions sessions) throws IOException {
        var local = new InetSocketAddress(address.host(), address.port());
        if (local.isUnresolved()) {
            throw new IOException("cannot listen on " + address + ": the name is unknown");
        }
        ChannelFuture bound = transport.listen(local, sessions::accept).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(
                    "cannot listen on " + address + ": " + bound.cause().getMessage(), bound.cause());
        }
        return bound.channel();
    }

    public ProxyStats stats() {
        return stats;
    }

    /** Takes no more clients, lets open commands and transactions finish, and then closes every session. */
    @Override
    public void close() {
        listener.close().awaitUninterruptibly();
        int cut = sessions.drain(DRAIN);
        if (cut > 0) {
            LOG.warn("Closing {} sessions that were still busy after {} s", cut, DRAIN.toSeconds());
        }
        certificate.close();
        stop(transport);
    }

    private static void stop(Transport transport) {
        transport.loops().shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
