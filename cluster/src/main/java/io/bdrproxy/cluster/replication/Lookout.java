package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Looks at one server again and again, on a thread of its own, so that a silent server delays nobody. */
public final class Lookout implements AutoCloseable {
    /** Something to do after a look that began once it was asked for. */
    @FunctionalInterface
    public interface Errand {
        void run(Sight sight, Probe probe);
    }

    private final Probe probe;
    private final Errand always;
    private final Consumer<Probe> afterwards;
    private final Runnable onSight;
    private final Thread thread = Thread.ofPlatform().name("lookout").daemon().unstarted(this::run);
    private final Queue<Errand> errands = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Sight latest;
    private volatile long pace;
    private volatile boolean closed;
    private volatile Runnable last = () -> {};

    /**
     * Takes the probe over.
     *
     * @param always runs after each look, before anyone hears of it
     * @param afterwards runs once the errands are done
     */
    public Lookout(Probe probe, Errand always, Runnable onSight, Consumer<Probe> afterwards) {
        this.afterwards = afterwards;
        this.probe = probe;
        this.always = always;
        this.onSight = onSight;
    }

    public Lookout start(Duration firstPace) {
        pace = firstPace.toNanos();
        thread.start();
        return this;
    }

    public Address address() {
        return probe.address();
    }

    /** Null until the first look has ended. */
    public @Nullable Sight latest() {
        return latest;
    }

    public void setPace(Duration next) {
        long before = pace;
        pace = next.toNanos();
        if (pace < before) {
            LockSupport.unpark(thread);
        }
    }

    /** Those who ask while a look is under way share the next. After the close, the errand is told of no server. */
    public void ask(Errand errand) {
        errands.add(errand);
        LockSupport.unpark(thread);
        if (closed) {
            dismiss();
        }
    }

    private void run() {
        while (!closed) {
            List<Errand> due = new ArrayList<>();
            for (Errand errand = errands.poll(); errand != null; errand = errands.poll()) {
                due.add(errand);
            }
            Sight sight = probe.look();
            always.run(sight, probe);
            latest = sight;
            onSight.run();
            due.forEach(errand -> errand.run(sight, probe));
            afterwards.accept(probe);
            while (!closed && errands.isEmpty() && System.nanoTime() - sight.askedAt() < pace) {
                LockSupport.parkNanos(sight.askedAt() + pace - System.nanoTime());
            }
        }
        probe.close();
        dismiss();
        last.run();
    }

    private void dismiss() {
        for (Errand errand = errands.poll(); errand != null; errand = errands.poll()) {
            errand.run(new Sight.Unseen(System.nanoTime(), "it is no longer in use", false), probe);
        }
    }

    public boolean isClosed() {
        return closed;
    }

    /** The step runs on the lookout's thread, after the last errand. */
    public void close(Runnable step) {
        last = step;
        close();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }
}
