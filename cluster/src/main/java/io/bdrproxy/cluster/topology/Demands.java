package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Answers.Standing;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What sessions have asked the follower to look at. Any thread may ask; the follower's own answers. */
final class Demands {
    /** Time for a lookup and the one that confirms it. A name server that is slower must not delay a client's error. */
    private static final long LOOKUP_WAIT = Duration.ofMillis(750).toNanos();

    private static final long LONGEST_WAIT = Duration.ofSeconds(5).toNanos();

    private record Waiter(long askedAt, CompletableFuture<Snapshot> reply) {}

    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private volatile long failedAt = Long.MIN_VALUE;
    private volatile long readOnlyAt = Long.MIN_VALUE;

    void serverFailed(long now) {
        failedAt = now;
    }

    CompletableFuture<Snapshot> readOnlySeen(long now) {
        var reply = new CompletableFuture<Snapshot>();
        waiters.add(new Waiter(now, reply));
        readOnlyAt = now;
        return reply;
    }

    boolean anyWaiting() {
        return !waiters.isEmpty();
    }

    boolean anySince(long time) {
        return Math.max(failedAt, readOnlyAt) > time;
    }

    /** The longest gap that they allow after a lookup that began at this time. */
    long lookupGap(long lastAskedAt) {
        if (readOnlyAt > lastAskedAt) {
            return Pace.HURRIED_LOOKUP;
        }
        return failedAt > lastAskedAt ? Pace.WARY_LOOKUP : Pace.TTL_CEILING;
    }

    /** @param lookedUpAt when the last lookup that has ended began */
    void answer(Snapshot snapshot, Phase phase, Observation seen, long lookedUpAt) {
        // Those who asked no later than this have had their look.
        long servedUpTo = seen.now();
        if (phase instanceof Phase.Serving(Tenure tenure, var handover)) {
            Finding finding = seen.findings().get(tenure.server());
            long probedAt = finding == null ? Long.MIN_VALUE : finding.askedAt();
            long namedAt = seen.standing(tenure) == Standing.DOUBTFUL ? Long.MIN_VALUE : lookedUpAt;
            // The name matters only if it could explain the error.
            boolean explained = tenure.demoted() || seen.writable(tenure.server());
            servedUpTo = explained ? probedAt : Math.min(probedAt, Math.max(namedAt, seen.now() - LOOKUP_WAIT));
        }
        answerUpTo(Math.max(servedUpTo, seen.now() - LONGEST_WAIT), snapshot);
    }

    void answerUpTo(long time, Snapshot snapshot) {
        waiters.removeIf(waiter -> {
            if (waiter.askedAt() <= time) {
                waiter.reply().complete(snapshot);
            }
            return waiter.reply().isDone();
        });
    }
}
