package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.site.SiteException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits that a client can cancel. A server ignores KILL QUERY for an idle session, so the client's session waits for a
 * named lock, which the service connection holds while another thread does the work.
 */
final class Waits {
    private static final long QUICKEST_MILLIS = 3;
    private static final long SLOWEST_MILLIS = 100;

    @FunctionalInterface
    interface Work<T> {
        T run() throws SQLException, SiteException;
    }

    private final Client client;
    private final String lock;
    private volatile boolean cancelled;

    Waits(Client client, String lock) {
        this.client = client;
        this.lock = lock;
    }

    boolean wereCancelled() {
        return cancelled;
    }

    /** The client has had its way, and what is left to wait for is short. */
    void resume() {
        cancelled = false;
    }

    /** Rests between two polls. Returns false if the time is up, or the client has given up. */
    boolean pause(long sinceNanos, Duration limit) {
        Duration waited = Duration.ofNanos(System.nanoTime() - sinceNanos);
        LockSupport.parkNanos(Duration.ofMillis(Math.clamp(waited.toMillis() / 200, QUICKEST_MILLIS, SLOWEST_MILLIS))
                .toNanos());
        return !cancelled && waited.compareTo(limit) < 0;
    }

    /** The work has ended when this does, however it does. */
    <T> T watched(Connection connection, Work<T> work) throws SQLException, SiteException {
        var bell = new NamedLock(connection, lock);
        bell.take();
        var done = new CompletableFuture<T>();
        Thread.startVirtualThread(() -> {
            try {
                T value;
                try (bell) {
                    value = work.run();
                }
                done.complete(value);
            } catch (SQLException | SiteException | RuntimeException | Error failure) {
                done.completeExceptionally(failure);
            }
        });
        boolean rang = false;
        try {
            rang = client.await(lock);
        } finally {
            cancelled = !rang;
            done.handle((value, failure) -> true).join();
        }
        if (!done.isCompletedExceptionally()) {
            return done.resultNow();
        }
        switch (done.exceptionNow()) {
            case SQLException failure -> throw failure;
            case SiteException failure -> throw failure;
            case Throwable unexpected -> throw new IllegalStateException(unexpected);
        }
    }
}
