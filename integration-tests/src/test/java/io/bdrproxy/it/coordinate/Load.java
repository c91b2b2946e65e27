package io.bdrproxy.it.coordinate;

import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** Clients that write without a pause worth the name, and remember every error and their longest wait. */
final class Load implements AutoCloseable {
    /** One unit of work. The number is new each time, at every site. */
    @FunctionalInterface
    interface Work {
        void run(Connection connection, long number) throws SQLException;
    }

    private final AtomicLong numbers = new AtomicLong(1000);
    private final AtomicLong longestNanos = new AtomicLong();
    private final List<AtomicLong> progress = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<SQLException> errors = new CopyOnWriteArrayList<>();
    private volatile boolean over;

    /** Statements in which {@code #} stands for the number. */
    static Work of(String... statements) {
        return (connection, number) -> {
            for (String statement : statements) {
                Queries.execute(connection, statement.replace("#", Long.toString(number)));
            }
        };
    }

    /** It connects again after an error. */
    void start(Login login, Work work, String... options) {
        var done = new AtomicLong();
        progress.add(done);
        threads.add(Thread.ofPlatform().daemon().start(() -> {
            while (!over) {
                try (Connection connection = login.connect(Driver.MARIADB, options)) {
                    repeat(connection, work, done);
                } catch (SQLException failure) {
                    errors.add(failure);
                    pause(100);
                }
            }
        }));
    }

    private void repeat(Connection connection, Work work, AtomicLong done) throws SQLException {
        while (!over) {
            long start = System.nanoTime();
            work.run(connection, numbers.incrementAndGet());
            longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
            done.incrementAndGet();
            pause(40);
        }
    }

    private static void pause(long millis) {
        LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
    }

    /** Waits until every client has done more. */
    void awaitMore(Mesh mesh) {
        List<Long> before = progress.stream().map(AtomicLong::get).toList();
        mesh.awaitUntil(
                "every client has written again, after "
                        + errors.stream().skip(Math.max(0, errors.size() - 3)).toList(),
                () -> IntStream.range(0, before.size())
                        .allMatch(i -> progress.get(i).get() > before.get(i) + 1));
    }

    /** Since this was last asked. */
    Duration takeLongestWait() {
        return Duration.ofNanos(longestNanos.getAndSet(0));
    }

    long done() {
        return progress.stream().mapToLong(AtomicLong::get).sum();
    }

    List<SQLException> errors() {
        return List.copyOf(errors);
    }

    /** A transaction that reads before it writes can get these from DDL on one server too. */
    List<SQLException> errorsBeyondOneServer() {
        return errors.stream()
                .filter(error -> error.getErrorCode() != 1213 && error.getErrorCode() != 1412)
                .toList();
    }

    void stop() {
        over = true;
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(() -> threads.stream().noneMatch(Thread::isAlive));
    }

    @Override
    public void close() {
        stop();
    }
}
