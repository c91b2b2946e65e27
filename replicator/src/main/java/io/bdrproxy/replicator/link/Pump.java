package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.conflict.LocalReader;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.table.Redefined;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the source's transactions in order, and has each applied, passed or waited for. */
final class Pump implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    /** A shorter wait is not worth a line. */
    private static final Duration WAIT_SHOWN_AFTER = Duration.ofSeconds(1);

    private final Target target;
    private final Watch watch;
    private final Feed feed;
    private final LocalReader reader;
    private final Pacer pacer;
    private final Batches batches;
    private final Outbox outbox;
    private final Interventions interventions;
    private final Adviser adviser;
    private final Reporter reporter;
    private final Gauges gauges;
    private final Deque<Incoming> backlog = new ArrayDeque<>();
    private final Timer polling = new Timer(POLL);

    private final Timer waiting = new Timer(WAIT_SHOWN_AFTER);

    Pump(
            Target target,
            Watch watch,
            Feed feed,
            LocalReader reader,
            Bookmark bookmark,
            Batches batches,
            Outbox outbox,
            Interventions interventions,
            Adviser adviser,
            Reporter reporter) {
        this.outbox = outbox;
        this.adviser = adviser;
        this.target = target;
        this.watch = watch;
        this.feed = feed;
        this.reader = reader;
        this.pacer = new Pacer(bookmark, watch, feed, reader, outbox);
        this.batches = batches;
        this.interventions = interventions;
        this.reporter = reporter;
        this.gauges = reporter.gauges();
    }

    /** Ends only by an exception. */
    void run() throws SQLException, Stop, Halt {
        catchUp();
        while (true) {
            try {
                turn();
            } catch (Halt halt) {
                advise(halt);
            } catch (SQLException failure) {
                if (!Failures.isContention(failure)) {
                    throw failure;
                }
                target.row().rollBack();
                if (Queries.isLockWaitTimeout(failure)) {
                    Hold.stalledOnRow(target.pipe().connection(), target.site());
                    target.pipe().connection().commit();
                }
                catchUp();
            }
        }
    }

    private void turn() throws SQLException, Stop, Halt {
        if (polling.lap()) {
            target.row().poll();
            reader.check();
            outbox.awaitAtMost(Integer.MAX_VALUE);
            watch.regularly();
        }
        if (backlog.isEmpty()) {
            backlog.addAll(feed.take(POLL));
        }
        Incoming head = backlog.peek();
        Binlog.Arrival slow = head == null ? feed.slowArrival() : null;
        if (slow != null) {
            await(slow);
            return;
        }
        gauges.behindSince(
                head == null || head.task() instanceof Incoming.Pass
                        ? 0
                        : head.step().committedMicros());
        if (head != null) {
            deal(head);
        } else if (order().gtid().isEmpty()) {
            running();
        }
        pacer.saveIfDue(backlog.isEmpty() && feed.isEmpty());
    }

    private void await(Binlog.Arrival slow) throws SQLException, Stop {
        gauges.behindSince(slow.committedMicros());
        if (order().gtid().isEmpty()) {
            running();
        }
        pacer.showLag(gauges.lagMicros(slow.committedMicros()));
        pacer.saveIfDue(false);
    }

    private void deal(Incoming head) throws SQLException, Stop, Halt {
        Step step = head.step();
        watch.before(step);
        Order order = order();
        if (order.gtid().equals(step.gtid().toString())) {
            catchUp();
            interventions.obey(head, order, target.row().row().error());
            afterStatement(Redefined.ALL);
            return;
        }
        if (!(head.task() instanceof Incoming.Pass) && mustWait(step)) {
            return;
        }
        switch (head.task()) {
            case Incoming.Pass pass -> pacer.pass(backlog.remove().step());
            case Incoming.Apply apply -> applyRun();
            case Incoming.Match(Content.Definition definition, String reason) -> match(head, definition, reason);
            case Incoming.Refuse(String reason) -> throw new Halt(step.gtid(), reason);
            case Incoming.Define task -> define(head, task);
        }
    }

    private void applyRun() throws SQLException, Stop, Halt {
        running();
        Order order = order();
        List<LinkRow> siblings = target.row().siblings();
        List<Incoming> run = new ArrayList<>();
        for (Incoming next : backlog) {
            Step step = next.step();
            boolean fits = next.task() instanceof Incoming.Pass
                    || (next.task() instanceof Incoming.Apply
                            && Dependencies.awaited(step.after(), target.site(), siblings)
                                    .isEmpty());
            if (!run.isEmpty()
                    && (!fits
                            || run.size() >= batches.limit()
                            || Watch.changesLinks(step)
                            || (!order.gtid().isEmpty()
                                    && order.gtid().equals(step.gtid().toString())))) {
                break;
            }
            run.add(next);
        }
        watch.beforeWriting();
        long committed = run.getLast().step().committedMicros();
        boolean more = run.size() < backlog.size() || !feed.isEmpty();
        try {
            if (batches.apply(run, more ? gauges.lagMicros(committed) : 0)) {
                run.forEach(done -> backlog.remove());
                pacer.answered();
                waiting.restart();
            } else {
                catchUp();
            }
        } catch (SQLException failure) {
            if (Failures.isContention(failure) && waiting.isDue()) {
                gauges.state(LinkState.RUNNING, "Trying again after " + Failures.describe(failure));
            }
            throw failure;
        }
    }

    private void define(Incoming head, Incoming.Define task) throws SQLException, Stop, Halt {
        Optional<String> doubt = interventions.doubt(task);
        if (doubt.isPresent()) {
            backlog.push(new Incoming(backlog.pop().step(), new Incoming.Match(task.definition(), doubt.get()), 0));
            return;
        }
        running();
        watch.beforeWriting();
        catchUp();
        interventions.define(head, task.definition());
        gauges.applied(1, 0, 0);
        afterStatement(task.definition().redefined());
    }

    private void afterStatement(Redefined redefined) throws SQLException {
        batches.forget(redefined);
        backlog.remove();
        target.row().poll();
        waiting.restart();
    }

    private void match(Incoming head, Content.Definition definition, String reason) throws SQLException, Stop {
        Step step = head.step();
        catchUp();
        if (interventions.match(head, definition)) {
            afterStatement(definition.redefined());
        } else {
            pacer.saveIfMoved();
            reporter.waiting(step.gtid(), interventions.awaiting(step, definition, reason), resumeOrder());
            Waiting.pause(POLL);
        }
    }

    /** Waits a moment if a third site's changes must come first. No lock is held meanwhile. */
    private boolean mustWait(Step step) throws SQLException, Stop {
        if (Dependencies.awaited(step.after(), target.site(), target.row().siblings())
                .isEmpty()) {
            return false;
        }
        target.row().poll();
        Optional<String> awaited =
                Dependencies.awaited(step.after(), target.site(), target.row().siblings());
        if (awaited.isPresent()) {
            pacer.saveIfMoved();
            if (waiting.isDue()) {
                reporter.running(awaited.get(), resumeOrder());
            }
            Waiting.pause(waiting.isDue() ? POLL : Duration.ofMillis(2));
        }
        return awaited.isPresent();
    }

    /** Plugins hear of all that came before. They are not asked about a replacement that has failed. */
    private void advise(Halt halt) throws SQLException, Stop, Halt {
        boolean ordered = !order().gtid().isEmpty();
        target.row().rollBack();
        watch.requireSameLinks();
        batches.forget(Redefined.ALL);
        pacer.saveOnceTold();
        if (ordered) {
            throw halt;
        }
        adviser.consult(backlog.getFirst(), halt);
    }

    private void running() throws SQLException, Stop {
        LinkRow row = target.row().row();
        if (row.state() != LinkState.RUNNING
                || !row.error().isEmpty()
                || row.order().kind() == Order.Kind.RESUME) {
            reporter.running("", resumeOrder());
        }
        gauges.state(LinkState.RUNNING, "");
        if (backlog.isEmpty()) {
            waiting.restart();
        }
    }

    private Order order() throws SQLException {
        return target.row().row().order();
    }

    private @Nullable Order resumeOrder() throws SQLException {
        return order().kind() == Order.Kind.RESUME ? order() : null;
    }

    /** Waits, with no lock held, until the target's own log has been read up to the present. */
    private void catchUp() throws SQLException, Stop {
        Offset end = Offset.end(target.pipe().connection());
        while (!reader.await(end, POLL)) {
            target.row().poll();
            watch.regularly();
        }
    }

    @Override
    public void close() {
        backlog.forEach(incoming -> incoming.step().close());
    }
}
