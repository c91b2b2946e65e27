package io.bdrproxy.replicator.hold;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.coordinate.Coordination;
import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.cluster.coordinate.Held;
import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.coordinate.Listeners;
import io.bdrproxy.cluster.coordinate.NamedLock;
import io.bdrproxy.cluster.coordinate.Peer;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.table.TriggerGuard;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Takes a hold one step at a time. Each step starts from what is stored, so it is the same after any crash.
 *
 * <p>A fence stays for as long as the link's checkpoint has the statement's stamp open. Once it has not, the statement
 * has been applied here, or never ran. It goes sooner only if the primary has recorded that it will not send it.
 */
final class Steps {
    /** Held by the connection that creates and drops the triggers, so that no frozen copy can do either late. */
    static final String LOCK = "bdr-hold";

    private static final Logger LOG = LoggerFactory.getLogger(Steps.class);
    private static final int IDLE_SECONDS = 30;
    /** Time for the transactions to end of which the proxies saw no beginning. */
    private static final Duration NOTICE = Duration.ofMillis(100);

    private static final Duration STILL_LISTENING = Listeners.LINGERING.minusSeconds(10);
    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(250);
    private static final Duration NOTE_AFTER = Duration.ofMillis(500);
    private static final int MOST_DOUBLINGS = 3;

    private final Target target;
    private final LinkSettings settings;
    private final Connection connection;
    private final NamedLock lock;
    private final Primary primary;
    private final Fences fences;

    private long gatheringSince = System.nanoTime();
    private long lastStep = System.nanoTime();
    private long lastQuestion = System.nanoTime();
    private long ignoredStamp;
    private @Nullable Coordination known;
    private boolean mayBePartlyFenced = true;

    Steps(Target target, LinkSettings settings, Connection connection, NamedLock lock, Primary primary)
            throws SQLException {
        this.target = target;
        this.settings = settings;
        this.connection = connection;
        this.lock = lock;
        this.primary = primary;
        this.fences = new Fences(connection);
        Queries.update(connection, "SET SESSION wait_timeout = " + IDLE_SECONDS);
    }

    /** The stamp of the coordinated statement that is open at the link's checkpoint, or 0. */
    static long ordered(LinkRow row) {
        return row.positioned() ? Checkpoint.of(row).source().coordinatedStamp() : 0;
    }

    Duration sinceLast() {
        return since(lastStep);
    }

    /** Returns whether there is more to do, or to wait for. */
    boolean take() throws SQLException {
        if (!lock.take()) {
            return true;
        }
        long ordered = LinkRow.all(connection, target.site()).stream()
                .filter(row -> row.source().equals(settings.site()))
                .mapToLong(Steps::ordered)
                .sum();
        Hold hold = Hold.read(connection, target.site()).orElse(null);
        boolean open = hold != null && !hold.step().isOver();
        boolean own = hold != null && hold.origin().equals(settings.site());
        if (hold != null && open && own) {
            proceed(hold, ordered);
            return true;
        }
        boolean wanted = ordered != 0 && ordered != ignoredStamp && !(hold != null && own && hold.stamp() == ordered);
        if (wanted && !open) {
            begin(ordered, hold);
        } else {
            lock.close();
        }
        return wanted;
    }

    private void begin(long ordered, @Nullable Hold last) throws SQLException {
        Coordination order = ask();
        if (order == null || order.stamp() < ordered) {
            // The row follows its stamp by a moment.
            return;
        }
        if (order.stamp() > ordered
                || order.step() != Coordination.Step.PREPARING
                || !order.sites().contains(target.site())) {
            ignoredStamp = ordered;
            return;
        }
        Hold hold = Hold.noticed(settings.site(), order, Held.NOTHING);
        try {
            var review = new Review(target, settings, connection, fences, order);
            Held held = review.held();
            Optional<String> obstacle = review.obstacle(held);
            write(
                    obstacle.isPresent()
                            ? hold.at(Hold.Step.REFUSED, obstacle.get())
                            : Hold.noticed(settings.site(), order, held));
        } catch (SQLException failure) {
            refuse(hold, "its tables cannot be read", failure);
        }
        if (last == null || last.age().compareTo(STILL_LISTENING) > 0) {
            gatheringSince = System.nanoTime();
        }
    }

    private void proceed(Hold hold, long ordered) throws SQLException {
        boolean due = hold.step() == Hold.Step.PREPARED
                || known == null
                || since(lastQuestion).compareTo(BETWEEN_QUESTIONS) > 0;
        Coordination order = ordered == hold.stamp() && due ? ask() : known;
        Coordination same = order != null && order.token().equals(hold.token()) ? order : null;
        if (ordered != hold.stamp() || (same != null && same.step() == Coordination.Step.CANCELLED)) {
            if (!hold.step().holdsWriters() || lift(hold)) {
                write(hold.at(Hold.Step.LIFTED, ""));
            }
            return;
        }
        boolean gathered = since(gatheringSince).compareTo(Listeners.GATHERING) > 0;
        switch (hold.step()) {
            case NOTICED -> {
                boolean heard =
                        gathered && sinceLast().compareTo(NOTICE) > 0 && Listeners.haveAnswered(connection, hold);
                advance(hold, Hold.Step.PREPARED, heard ? lagging(hold, Hold.Step.NOTICED) : "waiting for its proxies");
            }
            case PREPARED -> {
                if (gathered && same != null && same.step() == Coordination.Step.HOLDING) {
                    write(hold.inNextRound(""));
                }
            }
            case HOLDING -> {
                if (gathered) {
                    fence(hold);
                }
            }
            case FENCED -> advance(hold, Hold.Step.DRAINED, lagging(hold, Hold.Step.FENCED));
            case DRAINED, LIFTED, REFUSED -> {}
        }
    }

    /** A round ends with a whole fence or with none, since the next lets writers through. */
    private void fence(Hold hold) throws SQLException {
        if (mayBePartlyFenced && !lift(hold)) {
            return;
        }
        if (!Listeners.haveAnswered(connection, hold)) {
            if (sinceLast().toSeconds() >= 1L << Math.min(hold.round() - 1, MOST_DOUBLINGS)) {
                write(hold.inNextRound("waiting for a transaction there that has used the table"));
            }
            return;
        }
        mayBePartlyFenced = true;
        try {
            Optional<ObjectName> busy =
                    fences.raise(hold.held().fenced(), new TriggerGuard(target.serviceUser()).condition());
            if (busy.isEmpty() && PreparedTransactions.awaitEnd(connection)) {
                write(hold.at(lagging(hold, Hold.Step.FENCED).isEmpty() ? Hold.Step.DRAINED : Hold.Step.FENCED, ""));
            } else if (lift(hold)) {
                write(hold.inNextRound(busy.map(table -> "waiting for a transaction there that has used " + table)
                        .orElse("waiting for a prepared XA transaction there; see XA RECOVER")));
            }
        } catch (SQLException failure) {

            if (Failures.isOutage(failure) || Failures.isContention(failure)) {
                throw failure;
            }
            if (lift(hold)) {
                refuse(hold, "its tables cannot be fenced", failure);
            }
        }
    }

    private boolean lift(Hold hold) throws SQLException {
        mayBePartlyFenced = !fences.lift(hold.held().fenced());
        if (mayBePartlyFenced) {
            Hold.stalledOnTable(connection, target.site());
        }
        return !mayBePartlyFenced;
    }

    /** The other secondaries that have not got so far, as this site's links from them know; empty if there is none. */
    private String lagging(Hold hold, Hold.Step step) throws SQLException {
        return Peer.all(connection, target.site()).stream()
                .filter(peer -> !peer.name().equals(settings.site()) && !peer.hasReached(hold.token(), step))
                .map(peer -> "waiting for its link from " + peer.name())
                .collect(joining(", "));
    }

    private void advance(Hold hold, Hold.Step next, String awaited) throws SQLException {
        if (awaited.isEmpty()) {
            write(hold.at(next, ""));
        } else if (!awaited.equals(hold.note()) && sinceLast().compareTo(NOTE_AFTER) > 0) {
            hold.at(hold.step(), awaited).write(connection, target.site());
        }
    }

    private void refuse(Hold hold, String what, SQLException failure) throws SQLException {
        if (Failures.isOutage(failure)) {
            throw failure;
        }
        write(hold.at(Hold.Step.REFUSED, what + " (" + Failures.describe(failure) + ")"));
    }

    private void write(Hold hold) throws SQLException {
        hold.write(connection, target.site());
        lastStep = System.nanoTime();
        LOG.atLevel(hold.step() == Hold.Step.REFUSED ? Level.INFO : Level.DEBUG)
                .log(
                        "The hold for DDL from {} is {} {}",
                        hold.origin(),
                        hold.step().label(),
                        hold.note().replaceAll("\\p{Cntrl}", " "));
    }

    private @Nullable Coordination ask() {
        known = primary.latest().orElse(null);
        lastQuestion = System.nanoTime();
        return known;
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
