package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.service.Address;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What following a name and following Consul have in common: one thread that publishes snapshots, and their journal. */
abstract sealed class MovingTopology implements TopologySource permits DnsTopology, ElectedTopology {
    private static final Logger LOG = LoggerFactory.getLogger(MovingTopology.class);

    final Journal journal;
    private final Thread thread = Thread.ofPlatform().name("topology").daemon().unstarted(this::run);
    private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
    private volatile Snapshot current;
    private volatile boolean closed;
    private CompletableFuture<?> acknowledged = CompletableFuture.completedFuture(null);

    MovingTopology(Address name, Snapshot first) {
        this.journal = new Journal(name);
        this.current = first;
    }

    /** Observes, decides and publishes, until this is closed. */
    abstract void run();

    /** Whether subscribers must act on it. */
    final boolean isNews(Snapshot snapshot) {
        return snapshot.generation() != current.generation() || snapshot.access() != current.access();
    }

    /** @param handover the switchover that this snapshot completes, if it is news */
    final void publish(Snapshot snapshot, @Nullable Handover handover) {
        if (!isNews(snapshot)) {
            current = snapshot;
            return;
        }
        var told = new CompletableFuture<Object>();
        if (handover != null) {
            journal.switched(handover, told);
        }
        acknowledged = told;
        current = snapshot;
        var unused = CompletableFuture.allOf(subscribers.stream()
                        .map(subscriber -> tell(subscriber, snapshot))
                        .toArray(CompletableFuture<?>[]::new))
                .whenComplete((done, failure) -> {
                    told.complete(snapshot);
                    wake();
                });
    }

    /** One subscriber's fault must not keep the news from the others. */
    private static CompletableFuture<?> tell(Subscriber subscriber, Snapshot snapshot) {
        try {
            return subscriber.changed(snapshot).toCompletableFuture();
        } catch (RuntimeException fault) {
            LOG.error("Acting on a change of the backend failed", fault);
            return CompletableFuture.failedFuture(fault);
        }
    }

    /** Whether each subscriber has done its part for the last news. */
    final boolean isAcknowledged() {
        return acknowledged.isDone();
    }

    final boolean isClosed() {
        return closed;
    }

    final boolean wasStarted() {
        return thread.getState() != Thread.State.NEW;
    }

    final void wake() {
        LockSupport.unpark(thread);
    }

    @Override
    public final Snapshot current() {
        return current;
    }

    @Override
    public final void subscribe(Subscriber subscriber) {
        subscribers.add(subscriber);
    }

    @Override
    public final boolean canMove() {
        return true;
    }

    @Override
    public final void sessionMoved() {
        journal.sessionMoved();
    }

    @Override
    public final void sessionClosed() {
        journal.sessionClosed();
    }

    @Override
    public final BackendStatus status() {
        return journal.status(current);
    }

    @Override
    public void start() {
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        wake();
    }
}
