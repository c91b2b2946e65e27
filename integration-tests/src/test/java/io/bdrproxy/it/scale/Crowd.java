package io.bdrproxy.it.scale;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Threads that each repeat something at a gentle pace, and can be made to stand still for a measurement. */
final class Crowd implements AutoCloseable {
    /** One step, given a number that no other step has. */
    interface Step {
        void take(long serial) throws Exception;
    }

    private final ReadWriteLock gate = new ReentrantReadWriteLock(true);
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicLong serial = new AtomicLong();
    private final Map<String, Tally> tallies = new TreeMap<>();
    private volatile boolean stopped;

    private static final class Tally {
        final AtomicLong done = new AtomicLong();
        final AtomicLong failed = new AtomicLong();
        volatile String lastFailure = "";

        @Override
        public String toString() {
            return done + " done, " + failed + " failed " + lastFailure;
        }
    }

    void add(String name, Duration rest, Step step) {
        Tally tally = tallies.computeIfAbsent(name, first -> new Tally());
        threads.add(Thread.ofPlatform().name(name).start(() -> {
            while (!stopped) {
                take(step, tally);
                LockSupport.parkNanos(rest.toNanos());
            }
        }));
    }

    private void take(Step step, Tally tally) {
        gate.readLock().lock();
        try {
            step.take(serial.incrementAndGet());
            tally.done.incrementAndGet();
        } catch (Exception | AssertionError failure) {
            tally.failed.incrementAndGet();
            tally.lastFailure = failure.toString();
        } finally {
            gate.readLock().unlock();
        }
    }

    /** Waits until so many more steps have been begun. */
    void awaitSteps(int count) {
        long goal = serial.get() + count;
        await().pollInterval(Duration.ofMillis(250)).until(() -> serial.get() >= goal);
    }

    <T> T standingStill(Callable<T> work) throws Exception {
        gate.writeLock().lock();
        try {
            return work.call();
        } finally {
            gate.writeLock().unlock();
        }
    }

    /** A switchover may end a session, so some steps fail. A load that mostly failed would prove nothing. */
    void assertMostlyDone() {
        tallies.forEach((name, tally) ->
                assertThat(tally.failed.get() * 20).as("%s: %s", name, tally).isLessThan(tally.done.get()));
    }

    @Override
    public String toString() {
        return tallies.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue())
                .collect(joining("\n"));
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
