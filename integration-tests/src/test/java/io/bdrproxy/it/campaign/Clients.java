package io.bdrproxy.it.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

/** The application's clients at every proxy, and their history. */
final class Clients implements AutoCloseable {
    private static final int USUAL_PAUSE_MILLIS = 700;
    private static final Duration BURST = Duration.ofMillis(300);

    private final Queue<Operation> history = new ConcurrentLinkedQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Queue<Throwable> crashes = new ConcurrentLinkedQueue<>();
    private final ReentrantLock schema = new ReentrantLock(true);
    private final AtomicInteger rushes = new AtomicInteger();
    private final Deployment deployment;
    private final Random seeds;
    private volatile long burstUntil = System.nanoTime();
    private volatile boolean stopped;

    private interface Habit {
        void run(Caller caller, Random random) throws SQLException;
    }

    Clients(Deployment deployment, long seed) {
        this.deployment = deployment;
        this.seeds = new Random(seed);
        for (ProcessNode proxy : deployment.proxies()) {
            boolean primary = proxy.site().equals(Deployment.PRIMARY);
            start(proxy, () -> USUAL_PAUSE_MILLIS, (caller, random) -> Shop.transfer(caller));
            start(proxy, () -> USUAL_PAUSE_MILLIS, (caller, random) -> Shop.autocommit(caller));
            start(proxy, () -> USUAL_PAUSE_MILLIS, (caller, random) -> Shop.ticket(caller));
            start(proxy, () -> USUAL_PAUSE_MILLIS, Shop::overwrite);
            start(proxy, () -> USUAL_PAUSE_MILLIS, (caller, random) -> Shop.audit(caller));
            start(proxy, () -> rushes.get() > 0 ? 3000 : 90_000, (caller, random) -> Shop.parcels(caller));
            start(proxy, () -> 5000, (caller, random) -> Shop.trespass(caller, primary));
        }
        // One at a time, as a migration tool has it.
        start(deployment.proxies().getFirst(), () -> 2000, (caller, random) -> {
            schema.lock();
            try {
                Shop.migrate(caller, random);
            } finally {
                schema.unlock();
            }
        });
    }

    private void start(ProcessNode proxy, IntSupplier meanPauseMillis, Habit habit) {
        var random = new Random(seeds.nextLong());
        boolean joinsBursts = meanPauseMillis.getAsInt() == USUAL_PAUSE_MILLIS;
        Driver driver = deployment.kind == ServerKind.MYSQL && random.nextBoolean() ? Driver.MYSQL : Driver.MARIADB;
        String[] options = {"useServerPrepStmts=" + random.nextBoolean(), "cachePrepStmts=true"};
        threads.add(Thread.ofPlatform()
                .daemon()
                .uncaughtExceptionHandler((thread, crash) -> crashes.add(crash))
                .start(() -> {
                    try (var caller =
                            new Caller(proxy.site(), () -> proxy.app().connect(driver, options), history::add)) {
                        while (!stopped) {
                            caller.attempt(self -> habit.run(self, random));
                            double share = 2 * random.nextDouble();
                            long since = System.nanoTime();
                            // The pace may change meanwhile.
                            for (long left = 1;
                                    !stopped && left > 0 && !(joinsBursts && burstUntil - System.nanoTime() > 0);
                                    left = since
                                            + (long) (share * meanPauseMillis.getAsInt() * 1e6)
                                            - System.nanoTime()) {
                                LockSupport.parkNanos(
                                        Math.min(left, Duration.ofSeconds(1).toNanos()));
                            }
                        }
                    }
                }));
    }

    /** Has them work with no pause, and returns halfway through that, so that a fault finds commits under way. */
    void burst() throws InterruptedException {
        burstUntil = System.nanoTime() + BURST.toNanos();
        threads.forEach(LockSupport::unpark);
        Thread.sleep(BURST.dividedBy(2));
    }

    /** Large transactions come often until the result is closed. */
    AutoCloseable rush() {
        rushes.incrementAndGet();
        return rushes::decrementAndGet;
    }

    /** No DDL runs until the result is closed, as a dump needs. */
    AutoCloseable holdSchema() {
        schema.lock();
        return schema::unlock;
    }

    List<Operation> history() {
        assertThat(crashes).as("faults of the clients themselves").isEmpty();
        return List.copyOf(history);
    }

    /** Lets each finish its operation. */
    void stop() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    @Override
    public void close() {
        stopped = true;
    }
}
