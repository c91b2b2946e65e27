package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.coordinate.CoordinationTables;
import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.LinkTables;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.cluster.topology.Shipping;
import io.bdrproxy.cluster.topology.SourceServers;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.Superseded;
import io.bdrproxy.replicator.hold.Keeper;
import io.bdrproxy.replicator.plugin.Plugins;
import io.bdrproxy.replicator.start.SourceFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A copy of a link on one connection to the target: waits its turn, then runs the link whenever its row allows. */
final class Holder {
    private static final Logger LOG = LoggerFactory.getLogger(Holder.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);

    /** The server frees the lock and the rows of a copy that has frozen or been cut off after this long. */
    private static final int IDLE_SECONDS = 30;

    private final Target target;
    private final LinkSettings settings;
    private final String source;
    private final SourceServers upstream;
    private final Reporter reporter;
    private final Run run;
    private final Keeper keeper;
    private Duration retry = FIRST_RETRY;

    /** Whether it has tried the transaction at which the row says that it stopped. */
    private boolean halted;

    /** Why the last START failed, which stays in view until the next. */
    private String refusal = "";

    Holder(
            Target target,
            LinkSettings settings,
            SourceServers upstream,
            Supplier<Shipping> shipping,
            Plugins plugins,
            Gauges gauges,
            Path scratch,
            InstantSource clock) {
        this.target = target;
        this.settings = settings;
        this.source = settings.site();
        this.upstream = upstream;
        this.reporter = new Reporter(source, target.row(), gauges);
        this.keeper = new Keeper(target, settings);
        this.run = new Run(target, settings, upstream, shipping, keeper, plugins, reporter, scratch, clock);
    }

    /** Ends only when the connection does, or {@code _bdr} cannot be used. */
    void hold() throws SQLException, Stop {
        Connection connection = target.pipe().connection();
        Queries.update(connection, "SET SESSION wait_timeout = " + IDLE_SECONDS);
        requireOwnSite();
        Queries.update(connection, Fences.PASS);
        CoordinationTables.create(connection);
        LinkTables.register(connection, target.site(), source);
        connection.commit();
        Gauges gauges = reporter.gauges();
        while (!takeLock(connection)) {
            LinkRow row = target.row().adopt();
            gauges.idleAt(row);
            gauges.state(
                    row.paused() ? LinkState.PAUSED : row.state(),
                    "so says the process that runs it; this one stands by");
        }
        gauges.working(true);
        try (keeper) {
            keeper.start(target.row().adopt());
            work(gauges);
        }
    }

    private void work(Gauges gauges) throws SQLException, Stop {
        while (true) {
            LinkRow row = target.row().adopt();
            gauges.idleAt(row);
            if (row.removed()) {
                gauges.state(LinkState.PAUSED, "the site has been removed; take the link out of the settings");
            } else if (row.paused() && row.order().kind() != Order.Kind.START) {
                gauges.state(LinkState.PAUSED, "");
            } else if (!halted || row.stoppedAt().isEmpty() || row.order().kind() != Order.Kind.NONE) {
                attempt(row);
                continue;
            }
            Waiting.pause(POLL);
        }
    }

    private boolean takeLock(Connection connection) throws SQLException {
        return Queries.list(
                        connection,
                        "SELECT GET_LOCK(?, 1)",
                        row -> row.getBoolean(1),
                        LinkTables.lockName(target.site(), source))
                .getFirst();
    }

    private void requireOwnSite() throws SQLException, Stop {
        Optional<String> obstacle = SiteSchema.obstacle(target.pipe().connection(), target.site());
        if (obstacle.isPresent()) {
            throw new Stop(obstacle.get());
        }
    }

    private void attempt(LinkRow row) throws SQLException, Stop {
        halted = false;
        requireOwnSite();
        boolean starting = row.order().kind() == Order.Kind.START;
        refusal = starting || row.positioned() ? "" : refusal;
        var lasting = new Timer(LONGEST_RETRY);
        try {
            run.run(row);
            return;
        } catch (Superseded change) {
            LOG.debug("The link from {} starts again: {}", source, change.getMessage());
            target.row().rollBack();
            return;
        } catch (Halt halt) {
            target.row().rollBack();
            reporter.halted(halt, target.row().row().order());
            halted = true;
            return;
        } catch (Stop stop) {
            target.row().rollBack();
            upstream.failed();
            String reason = String.valueOf(stop.getMessage());
            reporter.stopped(
                    refusal + reason, starting || row.order().kind() == Order.Kind.RESUME ? row.order() : null);
            refused(starting, reason);
        } catch (OutOfMemoryError tooLarge) {
            target.row().rollBack();
            long heap = Runtime.getRuntime().maxMemory() >> 20;
            String reason = "A row or a statement does not fit the heap of " + heap + " MB;";
            reporter.stopped(reason + " raise -Xmx in BDR_JAVA_OPTS.", null);
        } catch (UncheckedIOException failure) {
            target.row().rollBack();
            reporter.stopped("The link cannot use its scratch directory: " + failure.getCause(), null);
        } catch (SQLException failure) {
            if (target.pipe().connection().isClosed()) {
                throw failure;
            }
            upstream.failed();
            target.row().rollBack();
            String reason = Reporter.blame(settings, failure);
            boolean answered = starting && failure instanceof SourceFailure;
            reporter.disconnected(refusal + reason, answered ? row.order() : null);
            refused(answered, reason);
        }
        retry = lasting.isDue() ? FIRST_RETRY : Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
        rest();
    }

    private void refused(boolean start, String reason) {
        if (start) {
            refusal = "The last START failed. " + reason.replaceFirst("\\.?$", ". ");
        }
    }

    /** An order cuts it short. */
    private void rest() throws SQLException {
        Order order = target.row().row().order();
        for (var timer = new Timer(retry); !timer.isDue(); Waiting.pause(POLL)) {
            LinkRow row = target.row().adopt();
            reporter.gauges().idleAt(row);
            if (!row.order().equals(order)) {
                return;
            }
        }
    }
}
