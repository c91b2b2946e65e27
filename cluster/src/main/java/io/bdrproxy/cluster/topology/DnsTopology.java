package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Answers;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.dns.NameResolver;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a name. One thread observes, lets the {@link Follower} decide, and publishes; it waits for no reply. */
final class DnsTopology extends MovingTopology {
    private static final Logger LOG = LoggerFactory.getLogger(DnsTopology.class);

    private final long origin = System.nanoTime();

    private final Demands demands = new Demands();
    private final Poll<Lookup> lookups = new Poll<>(this::wake);
    private final NameResolver resolver;
    private final Reasons reasons;
    private final Follower follower;
    private final Pace pace;
    private final Probes probes;

    private Phase phase;
    private Answers answers = Answers.NONE;
    private @Nullable Lookup lookup;
    private long lookedUpAt = Long.MIN_VALUE;

    private DnsTopology(BackendSettings backend, DnsSettings dns, String site, Duration holdTimeout, Reasons reasons) {
        super(backend.address(), reasons.snapshot(new Phase.Starting(reasons.starting())));
        this.resolver = new NameResolver(backend.address().host(), dns);
        this.reasons = reasons;
        this.follower = new Follower(reasons, site, holdTimeout);
        this.pace = new Pace(holdTimeout);
        this.probes = new Probes(
                server -> new Inspector(
                        new ServiceLogin(backend, reasons.socket(server), Inspector.TIMEOUT), site, this::now),
                this::wake);

        this.phase = new Phase.Starting(reasons.starting());
    }

    /** By the interface's type, so that the verifier does not load this class for a literal address. */
    static TopologySource create(BackendSettings backend, DnsSettings dns, String site, Duration holdTimeout) {
        return new DnsTopology(backend, dns, site, holdTimeout, new Reasons(backend.address(), site));
    }

    @Override
    void run() {
        while (!isClosed()) {
            long wakeAt;
            try {
                Observation seen = observe();
                wakeAt = decide(seen) ? seen.now() : ask(seen);
            } catch (RuntimeException fault) {
                LOG.error("Following {} failed", reasons.name(), fault);
                demands.answerUpTo(Tenure.NEVER, current());
                wakeAt = now() + Pace.TTL_FLOOR;
            }
            LockSupport.parkNanos(wakeAt - now());
        }
        probes.watch(List.of(), server -> 0, now());
        resolver.close();
        demands.answerUpTo(Tenure.NEVER, current());
    }

    private Observation observe() {
        Lookup fresh = lookups.take();
        if (fresh != null) {
            lookup = fresh;
            lookedUpAt = lookups.askedAt();
            answers = answers.after(fresh, lookedUpAt);
            journal.lookedUp(fresh);
        }
        // The time comes last: whatever is asked from then on is asked after the acknowledgement.
        boolean done = isAcknowledged();
        var findings = probes.findings();
        return new Observation(now(), answers, lookup, findings, done);
    }

    /** Returns whether the subscribers were told of a change. */
    private boolean decide(Observation seen) {
        Phase before = phase;
        phase = follower.next(before, seen);
        Snapshot snapshot = reasons.snapshot(phase);
        boolean changed = isNews(snapshot);
        if (changed) {
            journal.changing(before, phase, snapshot);
        }
        publish(snapshot, phase instanceof Phase.Serving serving ? serving.handover() : null);
        journal.standing(snapshot, seen.now());
        demands.answer(snapshot, phase, seen, lookedUpAt);
        return changed;
    }

    /** Starts what is due, and returns when to look again if no reply comes first. */
    private long ask(Observation seen) {
        long now = seen.now();
        InetAddress inUse =
                phase instanceof Phase.Placed placed ? placed.tenure().server() : null;
        long nextLookup = lookups.askEvery(
                Math.min(pace.betweenLookups(phase, seen), demands.lookupGap(lookups.askedAt())),
                now,
                () -> resolver.lookUp(inUse));
        long nextProbe = probes.watch(
                follower.watched(phase, seen),
                server -> {
                    Finding last = seen.findings().get(server);
                    return pace.betweenProbes(phase, seen, last, last != null && demands.anySince(last.askedAt()));
                },
                now);
        // Deadlines pass without a reply to mark them.
        boolean timed = demands.anyWaiting() || (inUse != null && current().access() != Access.OPEN);
        return Math.min(Math.min(nextLookup, nextProbe), now + (timed ? Pace.HURRIED_PROBE : Pace.TTL_FLOOR));
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    @Override
    public void serverFailed() {
        demands.serverFailed(now());
        wake();
    }

    @Override
    public CompletionStage<Snapshot> readOnlySeen() {
        CompletableFuture<Snapshot> reply = demands.readOnlySeen(now());
        if (isClosed()) {
            reply.complete(current());
        }
        wake();
        return reply;
    }

    @Override
    public void close() {
        super.close();
        if (!wasStarted()) {
            resolver.close();
        }
    }
}
