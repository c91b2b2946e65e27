package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.RowApplier;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.checkpoint.Untold;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.Redefined;
import io.bdrproxy.replicator.value.Decoded;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies runs of transactions, each run in one transaction of the target, and finds the one to blame when it fails. */
final class Batches implements AutoCloseable {
    /** A run holds its locks for about this long at most, unless it is one transaction. */
    private static final Duration HOLD = Duration.ofMillis(250);

    /** So a table that the faster ways fail on costs few rollbacks. */
    private static final Duration PLAINLY = Duration.ofSeconds(30);

    private static final int MOST_TRANSACTIONS = 4096;
    private static final String UNFILLED =
            "its table has been created, and must be dropped before a RESUME, or altered by a REPLACE, since its rows";

    private final Target target;
    private final Bookmark bookmark;
    private final RowApplier applier;
    private final Triage triage;
    private final Outbox outbox;
    private final Watch watch;
    private final Gauges gauges;
    private int limit = MOST_TRANSACTIONS / 16;

    /** Whether the last try was with tables freshly read, and failed. */
    private boolean failedAfresh;

    /** Null while the faster ways of writing are used. */
    private @Nullable Timer sinceFailure;

    Batches(
            Target target,
            Bookmark bookmark,
            RowApplier applier,
            LinkSettings settings,
            Outbox outbox,
            Watch watch,
            Gauges gauges) {
        this.watch = watch;
        this.outbox = outbox;
        this.target = target;
        this.bookmark = bookmark;
        this.applier = applier;
        this.triage = new Triage(settings);
        this.gauges = gauges;
    }

    /** How many transactions the next run may have. */
    int limit() {
        return limit;
    }

    /**
     * Commits all of the run and takes it over, or nothing. After a failure the next run is shorter, until it is the one that fails.
     *
     * @throws SQLException also if it met a lock, and may simply be tried again
     * @throws Halt only for the first of the run
     */
    boolean apply(List<Incoming> run, long lagMicros) throws SQLException, Stop, Halt {
        outbox.awaitAtMost(1);
        Gtid first = run.getFirst().step().gtid();
        long start = System.nanoTime();
        Halt halt;
        try {
            Untold untold = write(run, lagMicros);
            outbox.send(run, untold);
            if (sinceFailure != null && sinceFailure.isDue()) {
                sinceFailure = null;
            }
            failedAfresh = false;
            if (System.nanoTime() - start > HOLD.toNanos()) {
                limit = Math.max(1, Math.min(limit, run.size()) * 3 / 4);
            } else if (run.size() >= limit) {
                limit = Math.min(MOST_TRANSACTIONS, limit + Math.max(1, limit / 2));
            }
            return true;
        } catch (Halt decided) {
            halt = decided;
            limit = Math.max(
                    1,
                    run.stream()
                            .map(incoming -> incoming.step().gtid())
                            .toList()
                            .indexOf(decided.gtid()));
        } catch (Stop unfit) {
            halt = new Halt(first, String.valueOf(unfit.getMessage()));
            limit = Math.max(1, run.size() / 2);
        } catch (SQLException failure) {
            if (Failures.isOutage(failure)) {
                throw failure;
            }
            limit = Math.max(1, run.size() / 2);
            if (Failures.isContention(failure)) {
                target.row().rollBack();
                applier.forgetSession();
                throw failure;
            }
            halt = new Halt(first, "it", failure);
        }
        rollBack();
        sinceFailure = new Timer(PLAINLY);
        // DDL may have changed a table a moment ago.

        if (run.size() == 1 && failedAfresh) {
            throw halt;
        }
        failedAfresh = run.size() == 1;
        return false;
    }

    private @Nullable Untold write(List<Incoming> run, long lagMicros) throws SQLException, Stop, Halt {
        Checkpoint next = bookmark.passed().after(run.getLast().step());
        int transactions = 0;
        for (Incoming incoming : run.reversed()) {
            if (incoming.task() instanceof Incoming.Apply apply && transactions++ == 0) {
                next = next.carrying(apply.writes().version());
            }
        }
        applier.begin(sinceFailure == null);
        Untold untold = outbox.untoldAfter(bookmark.passed(), Map.of());
        bookmark.begin(next.owing(untold), lagMicros);
        for (Incoming incoming : run) {
            if (incoming.task() instanceof Incoming.Apply apply) {
                add(incoming, apply.writes().version());
            }
        }
        RowApplier.Tally tally = applier.finish();
        if (untold != null && !tally.leftOut().isEmpty()) {
            untold = Untold.after(
                    bookmark.passed(),
                    tally.leftOut().entrySet().stream()
                            .collect(Collectors.toMap(
                                    lost -> lost.getKey().toString(),
                                    lost -> Untold.Outcome.without(lost.getValue()))));
            bookmark.amend(next.owing(untold));
        }
        watch.beforeCommitting();
        bookmark.commit();
        gauges.applied(transactions, tally.rows(), tally.conflicts());
        return untold;
    }

    /** Fills the table of a {@code CREATE TABLE ... SELECT}, inside the open transaction. */
    void fill(Incoming created, Version version) throws SQLException, Halt {
        applier.forget(Redefined.ALL);
        applier.begin(false);
        try {
            add(created, version);
            applier.finish();
            target.pipe().flush();
        } catch (Stop | Halt unfit) {
            throw new Halt(created.step().gtid(), UNFILLED + " failed: " + unfit.getMessage());
        } catch (SQLException failure) {
            if (Failures.isOutage(failure) || Failures.isContention(failure)) {
                throw failure;
            }
            throw new Halt(created.step().gtid(), UNFILLED, failure);
        }
    }

    private void add(Incoming incoming, Version version) throws SQLException, Stop, Halt {
        Triage.Events events = triage.events(incoming);
        int index = 0;
        for (Decoded event = events.next(); event != null; event = events.next()) {
            applier.add(incoming.step(), version, index, event);
            index += event.changes().size();
        }
    }

    private void rollBack() throws SQLException {
        target.row().rollBack();
        applier.forget(Redefined.ALL);
    }

    /** The session has run statements that were not the applier's. */
    void forget(Redefined redefined) {
        applier.forget(redefined);
    }

    @Override
    public void close() {
        applier.close();
    }
}
