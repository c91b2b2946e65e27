package io.bdrproxy.replicator.link;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.cluster.topology.Shipping;
import io.bdrproxy.cluster.topology.SourceServers;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.hold.Keeper;
import io.bdrproxy.replicator.plugin.Plugins;
import io.bdrproxy.replicator.preflight.End;
import io.bdrproxy.replicator.preflight.Finding;
import io.bdrproxy.replicator.preflight.Preflight;
import io.bdrproxy.replicator.preflight.Retention;
import io.bdrproxy.replicator.start.Lineage;
import io.bdrproxy.replicator.start.Pairing;
import io.bdrproxy.replicator.start.Source;
import io.bdrproxy.replicator.start.SourceFailure;
import io.bdrproxy.replicator.start.Starter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a link, from its row as it stands: checks both servers, opens both logs, and pumps until something ends it. */
final class Run {
    private static final Duration SOURCE_TIMEOUT = Duration.ofSeconds(5);

    private final Target target;
    private final LinkSettings settings;
    private final SourceServers upstream;
    private final Keeper keeper;
    private final Reporter reporter;
    private final Path scratch;
    private final InstantSource clock;
    private final Circuit circuit;

    Run(
            Target target,
            LinkSettings settings,
            SourceServers upstream,
            Supplier<Shipping> shipping,
            Keeper keeper,
            Plugins plugins,
            Reporter reporter,
            Path scratch,
            InstantSource clock) {
        this.target = target;
        this.settings = settings;
        this.upstream = upstream;
        this.keeper = keeper;
        this.reporter = reporter;
        this.scratch = scratch;
        this.clock = clock;
        this.circuit = new Circuit(target, settings, shipping, plugins, reporter, scratch, clock);
    }

    /** Returns only once it has given the link its position. */
    void run(LinkRow row) throws SQLException, Stop, Halt {
        var login = new ServiceLogin(settings.source(), SourceFailure.during(upstream::choose), SOURCE_TIMEOUT);
        keeper.follow(login);
        try (Connection connection = SourceFailure.during(login::getConnection)) {
            try {
                run(row, new Source(settings.site(), login, connection));
            } catch (SQLException failure) {
                throw connection.isClosed() ? SourceFailure.of(failure) : failure;
            }
        }
    }

    private void run(LinkRow row, Source source) throws SQLException, Stop, Halt {
        if (settings.replicaOnly()) {
            Watch.requireReplica(source);
        }
        List<LinkRow> links = check(source);
        if (!row.positioned()) {
            start(source, row.order());
            return;
        }
        LinkRow back = links.stream()
                .filter(link -> link.source().equals(target.site()))
                .findFirst()
                .orElse(null);
        var watch = new Watch(target, source, upstream, settings.replicaOnly(), Pairing.of(links));
        Checkpoint start = prepare(source, Checkpoint.of(row), back);
        try {
            circuit.run(source, start, watch);
        } catch (Stop stop) {
            if (!Binlog.isPurged(stop)
                    || !Binlog.isPurged(target.login(), start.local().anchor().position(), scratch)) {
                throw stop;
            }
            target.row().rollBack();
            Checkpoint now = Checkpoint.of(target.row().adopt());
            circuit.run(source, withoutOwnLog(now.with(start.local()), watch.rivals()), watch);
        }
    }

    /** Returns the source's own links. */
    private List<LinkRow> check(Source source) throws SQLException, Stop {
        var here = new End(target.site(), new Server(target.pipe().connection()));
        require(Preflight.target(here.server(), settings.tables()));
        var there = new End(source.site(), SourceFailure.during(() -> new Server(source.connection())));
        require(SourceFailure.during(
                () -> Preflight.source(there.server(), settings.tables(), settings.shipsAllDdl())));
        Optional<String> stranger =
                settings.shipsAllDdl() ? Optional.empty() : SiteSchema.obstacle(source.connection(), source.site());
        if (stranger.isPresent()) {
            throw new Stop("The server at " + settings.source().address() + " cannot be read as " + source.site()
                    + ". There, " + stranger.get());
        }
        List<LinkRow> links = source.links();
        boolean twoWay = links.stream().anyMatch(link -> link.source().equals(target.site()));
        if (twoWay && settings.shipsAllDdl()) {
            throw new Stop(Preflight.notOneWay(target.site(), source.site()));
        }
        require(Preflight.pair(here, there, twoWay, Set.of(), links.size() + 1));
        reporter.gauges().retention(Retention.period(source.connection()));
        return links;
    }

    private static void require(List<Finding> findings) throws Stop {
        if (!findings.isEmpty()) {
            throw new Stop(findings.stream().map(Finding::toString).collect(joining(" ")));
        }
    }

    private void start(Source source, Order order) throws SQLException, Stop {
        var starter = new Starter(target, source, settings, scratch, clock);
        if (order.kind() == Order.Kind.START) {
            starter.startAt(order);
        } else {
            starter.startIfEmpty();
        }
    }

    private Checkpoint prepare(Source source, Checkpoint stored, @Nullable LinkRow back) throws SQLException, Stop {
        Lineage.check(target, source, stored, back);
        Pairing.requireStarted(stored, back, target, source);
        Checkpoint paired = Pairing.pair(stored, back, target, source, scratch);
        target.pipe().connection().rollback();
        return paired;
    }

    /** This site's own log is needed only for writes that can conflict, and to tell whether DDL ran. */
    private Checkpoint withoutOwnLog(Checkpoint start, Set<String> rivals) throws SQLException, Stop {
        SiteState anchor = start.local().anchor();

        if (!rivals.isEmpty() || start.intent() != null) {
            throw new Stop("This site, " + target.site() + ", has purged its own binlog after '" + anchor.position()
                    + "', which the link needs to tell "
                    + (rivals.isEmpty()
                            ? "whether its last DDL ran"
                            : "which writes of " + settings.site() + " conflict with those here")
                    + ". Rebuild one site from the other, and keep the binlog for longer.");
        }
        GtidPosition now = GtidPosition.logged(target.pipe().connection());
        return start.with(start.local()
                .at(new SiteState(now, anchor.clock(), anchor.role(), anchor.peers(), List.of(), anchor.imported())));
    }
}
