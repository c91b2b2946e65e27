package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.topology.Shipping;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Entry;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.fold.Fold;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.start.Source;
import io.bdrproxy.replicator.start.SourceFailure;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reads and decodes the source's log on a thread of its own, a bounded way ahead of the link. */
final class Feed implements AutoCloseable {
    static final long QUEUE_BYTES = 12 << 20;
    private static final Duration SLOW = Duration.ofSeconds(1);

    private final Binlog binlog;
    private final Fold fold;
    private final Shipping shipping;
    private final Triage triage;
    private final GtidPosition dealtWith;
    private final Thread thread;
    private final Deque<Incoming> queue = new ArrayDeque<>();
    private final AtomicBoolean rotated = new AtomicBoolean();
    private final Timer arriving = new Timer(SLOW);
    private Binlog.@Nullable Arrival lastSeen;
    private long queuedBytes;
    private boolean closed;
    private @Nullable Throwable failure;

    Feed(Source source, LinkSettings settings, Shipping shipping, SiteState from, GtidPosition dealtWith, Path scratch)
            throws SQLException, Stop {
        this.binlog = Binlog.open(source.login(), from.position(), scratch, Fold.keeping(settings.tables()));
        this.fold = new Fold(source.site(), from);
        this.triage = new Triage(settings);
        this.dealtWith = dealtWith;
        this.shipping = shipping;
        this.thread = Thread.ofPlatform()
                .name(Thread.currentThread().getName() + "-source")
                .daemon()
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    private void run() {
        try (fold;
                binlog;
                shipping) {
            boolean replaying = !fold.state().position().equals(dealtWith);
            while (true) {
                Entry entry = binlog.next();
                if (entry instanceof Entry.Rotated) {
                    rotated.set(true);
                } else if (entry instanceof Group group) {
                    Step step = fold.accept(group);
                    replaying = replaying && dealtWith.contains(step.gtid());
                    if (replaying) {
                        step.close();
                    } else if (!put(sortOnceSafe(step))) {
                        step.close();
                        return;
                    }
                }
            }
        } catch (SQLException | Stop | RuntimeException | Error end) {
            fail(end);
        }
    }

    private Incoming sortOnceSafe(Step step) throws SQLException, Stop {
        try {
            shipping.await(step.gtid());
        } catch (SQLException unsafe) {
            step.close();
            throw unsafe;
        }
        return triage.sort(step);
    }

    private synchronized boolean put(Incoming incoming) {
        while (queuedBytes >= QUEUE_BYTES && !closed) {
            Waiting.on(this, Duration.ofSeconds(1));
        }
        if (!closed) {
            queue.add(incoming);
            queuedBytes += incoming.weight();
            if (queue.size() == 1) {
                notifyAll();
            }
        }
        return !closed;
    }

    private synchronized void fail(Throwable cause) {
        failure = cause;
        notifyAll();
    }

    /** All that is queued, which the caller now owns; nothing if none comes in time. A failure comes in its turn. */
    synchronized List<Incoming> take(Duration patience) throws SQLException, Stop {
        if (queue.isEmpty() && failure == null) {
            Waiting.on(this, patience);
        }
        if (queue.isEmpty() && failure != null) {
            Failures.rethrow(failure instanceof SQLException broken ? SourceFailure.of(broken) : failure);
        }
        List<Incoming> taken = List.copyOf(queue);
        queue.clear();
        queuedBytes = 0;
        notifyAll();
        return taken;
    }

    /** The transaction that has been on its way for a while. For the taker, which must keep asking. */
    Binlog.@Nullable Arrival slowArrival() {
        Binlog.Arrival now = binlog.arrival();
        if (!Objects.equals(now, lastSeen)) {
            lastSeen = now;
            arriving.restart();
        }
        return arriving.isDue() ? now : null;
    }

    synchronized boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Whether a new file has begun since this was last asked. */
    boolean takeRotation() {
        return rotated.getAndSet(false);
    }

    @Override
    public void close() {
        binlog.close();
        synchronized (this) {
            closed = true;
            queue.forEach(incoming -> incoming.step().close());
            queue.clear();
            notifyAll();
        }
    }
}
