package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.BackendStatus.Lookups;
import io.bdrproxy.cluster.topology.BackendStatus.Switchover;
import io.bdrproxy.cluster.topology.BackendStatus.Switchovers;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Counts and logs what the follower does. Only the follower's thread tells it of lookups and phases. */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final Duration MOVE_WAIT = Duration.ofSeconds(10);

    /** An obstacle that passes sooner is part of an ordinary switchover, which has its one line. */
    private static final long WORTH_A_LINE = Duration.ofSeconds(2).toNanos();

    private record Tally(LongAdder moved, LongAdder closed) {
        Tally() {
            this(new LongAdder(), new LongAdder());
        }
    }

    private record Last(long count, long lossy, Instant time, Handover handover, Tally tally) {}

    private final Address name;
    private final Tally total = new Tally();
    private volatile Tally present = new Tally();
    private volatile Lookups lookups = Lookups.NONE;
    private volatile @Nullable Last last;
    private String obstacle = "";
    private long obstacleSince = Tenure.NEVER;

    Journal(Address name) {
        this.name = name;
    }

    void sessionMoved() {
        total.moved().increment();
        present.moved().increment();
    }

    void sessionClosed() {
        total.closed().increment();
        present.closed().increment();
    }

    void lookedUp(Lookup lookup) {
        boolean wasFailing = lookups.last() instanceof Lookup.Failed;
        lookups = lookups.after(lookup, Instant.now());
        if (lookup instanceof Lookup.Failed(String cause) && !wasFailing) {
            LOG.warn("{} cannot be looked up, so nothing changes for now: {}", name.host(), cause);
        } else if (lookup instanceof Lookup.Found && wasFailing) {
            LOG.info("{} can be looked up again", name.host());
        }
    }

    /** Comes before the subscribers hear of it, so that what they do is counted. */
    void changing(Phase before, Phase after, Snapshot snapshot) {
        if (after instanceof Phase.Finishing) {
            leaving();
        } else if (after instanceof Phase.Serving serving && serving.handover() == null) {
            LOG.info("{}{}", before instanceof Phase.Leaving ? "The name has come back. " : "", snapshot.reason());
        }
    }

    /** Sessions that move or close from here on count into the next switchover. */
    void leaving() {
        present = new Tally();
    }

    void standing(Snapshot snapshot, long now) {
        String found = snapshot.access() == Access.CLOSED ? snapshot.reason() : "";
        if (!found.equals(obstacle)) {
            obstacle = found;
            obstacleSince = found.isEmpty() ? Tenure.NEVER : now;
        } else if (obstacleSince != Tenure.NEVER && now - obstacleSince >= WORTH_A_LINE) {
            obstacleSince = Tenure.NEVER;
            LOG.warn("No server is in use: {}", obstacle);
        }
    }

    /** @param moved completes when the idle sessions have been moved or closed */
    void switched(Handover handover, CompletableFuture<?> moved) {
        Last previous = last;
        boolean lossy = !handover.leftBehind().isEmpty();
        Tally tally = present;
        last = new Last(
                (previous == null ? 0 : previous.count()) + 1,
                (previous == null ? 0 : previous.lossy()) + (lossy ? 1 : 0),
                Instant.now(),
                handover,
                tally);
        var unused = moved.copy()
                .orTimeout(MOVE_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .whenCompleteAsync(
                        (done, late) -> LOG.atLevel(lossy ? Level.WARN : Level.INFO)
                                .log(
                                        "Switchover from {} to {} because {}: writes paused for {} ms; sessions moved:"
                                                + " {}, closed: {}; transactions left behind: {}",
                                        handover.from(),
                                        handover.to(),
                                        handover.why(),
                                        handover.paused().toMillis(),
                                        tally.moved().sum(),
                                        tally.closed().sum(),
                                        handover.describeLeftBehind()),
                        Thread::startVirtualThread);
    }

    BackendStatus status(Snapshot snapshot) {
        Last latest = last;
        return new BackendStatus(
                name,
                snapshot,
                lookups,
                new Switchovers(
                        latest == null ? 0 : latest.count(),
                        latest == null ? 0 : latest.lossy(),
                        total.moved().sum(),
                        total.closed().sum(),
                        latest == null
                                ? null
                                : new Switchover(
                                        latest.time(),
                                        latest.handover(),
                                        latest.tally().moved().sum(),
                                        latest.tally().closed().sum())));
    }
}
