package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the master that Consul names. One thread observes, lets {@link Allegiance} decide, and publishes. */
final class ElectedTopology extends MovingTopology {
    private static final Logger LOG = LoggerFactory.getLogger(ElectedTopology.class);
    private static final Duration CALM = Duration.ofSeconds(1);
    private static final Duration WARY = Duration.ofMillis(100);
    private static final Duration HURRIED = Duration.ofMillis(15);

    private final BackendSettings account;
    private final DnsSettings dns;
    private final Cluster cluster;
    private final String site;
    private final long hold;

    private final Queue<CompletableFuture<Snapshot>> looked = new ConcurrentLinkedQueue<>();

    private volatile @Nullable Sentry sentry;

    private Allegiance allegiance = new Allegiance(current(), null, null, System.nanoTime(), System.nanoTime(), null);

    private ElectedTopology(BackendSettings account, DnsSettings dns, Cluster cluster, String site, Duration hold) {
        super(account.address(), new Snapshot(0, null, Access.CLOSED, "Consul has not answered yet."));
        this.account = account;
        this.dns = dns;
        this.cluster = cluster;
        this.site = site;
        this.hold = hold.toNanos();
    }

    /** By the interface's type, so that the verifier does not load this class without Consul. */
    static TopologySource create(
            BackendSettings account, DnsSettings dns, Cluster cluster, String site, Duration hold) {
        return new ElectedTopology(account, dns, cluster, site, hold);
    }

    @Override
    void run() {
        while (!isClosed()) {
            try {
                step();
            } catch (RuntimeException fault) {
                LOG.error("Following the master of {} failed", site, fault);
            }
            LockSupport.parkNanos((current().access() == Access.OPEN ? CALM : WARY).toNanos());
        }
        watch(null);
        looked.forEach(reply -> reply.complete(current()));
    }

    private void step() {
        int due = looked.size();
        Appointment appointment = cluster.appointment(site);
        boolean done = isAcknowledged();
        // Letting go of the old server tells its agent that this process has finished there.
        if (current().access() == Access.CLOSED && done) {
            watch(appointment.address());
        }
        Sentry present = sentry;
        Sight sight = present == null ? null : present.lookout.latest();
        long now = System.nanoTime();
        Allegiance before = allegiance;
        allegiance =
                before.next(appointment, present == null ? null : present.lookout.address(), sight, done, now, hold);
        announce(before, allegiance.snapshot());
        journal.standing(current(), now);
        if (present != null) {
            boolean troubled = current().access() != Access.OPEN || sight instanceof Sight.Unseen;
            long lasted = now - allegiance.troubledAt();
            present.lookout.setPace(
                    troubled && lasted < hold && sight instanceof Sight.Seen
                            ? HURRIED
                            : (troubled && lasted < hold) || present.doubtsEveryReply() ? WARY : CALM);
            if (troubled) {
                cluster.hurry(site);
            }
        }
        for (int i = 0; i < due; i++) {
            looked.remove().complete(current());
        }
    }

    private void announce(Allegiance before, Snapshot snapshot) {
        Handover completed = null;
        if (isNews(snapshot)) {
            if (snapshot.access() == Access.FINISHING) {
                journal.leaving();
            } else if (snapshot.access() == Access.CLOSED) {
                watch(null);
            } else if (allegiance.handover() != null
                    && snapshot.generation() != before.snapshot().generation()) {
                completed = allegiance.handover();
            } else {
                LOG.info("{}", snapshot.reason());
            }
        }
        publish(snapshot, completed);
    }

    private void watch(@Nullable Address address) {
        Sentry old = sentry;
        if (Objects.equals(address, old == null ? null : old.lookout.address())) {
            return;
        }
        if (old != null) {
            old.close();
        }
        Sentry next =
                address == null ? null : new Sentry(account, address, dns, () -> cluster.appointment(site), this::wake);
        sentry = next;
        if (next != null) {
            next.lookout.start(HURRIED);
        }
    }

    @Override
    public @Nullable Oversight oversight() {
        return sentry;
    }

    @Override
    public void serverFailed() {
        Sentry present = sentry;
        if (present != null) {
            present.lookout.setPace(WARY);
        }
    }

    @Override
    public CompletionStage<Snapshot> readOnlySeen() {
        Sentry present = sentry;
        if (present == null) {
            return CompletableFuture.completedStage(current());
        }
        var reply = new CompletableFuture<Snapshot>();
        present.lookout.ask((sight, probe) -> {
            looked.add(reply);
            if (isClosed()) {
                reply.complete(current());
            }
            wake();
        });
        return reply;
    }

    @Override
    public void start() {
        cluster.subscribe(this::wake);
        super.start();
    }
}
