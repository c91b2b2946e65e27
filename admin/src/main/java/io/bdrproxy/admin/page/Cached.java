package io.bdrproxy.admin.page;

import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.replicator.Failures;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Something that a database must be asked for. However many look at the page, it is read on one thread at a time and no
 * more often than its interval; and not at all while nobody looks.
 */
final class Cached<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Cached.class);

    /** How long after a read has begun a page still waits for it. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Duration TOO_OLD = Duration.ofSeconds(15);

    /** Has a value or a problem. */
    record Reading<T>(@Nullable T value, String problem, Instant time) {}

    private final Callable<T> source;
    private final Duration interval;
    private final InstantSource clock;

    private CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);
    private long begun;
    private volatile Reading<T> last = new Reading<>(null, "", Instant.EPOCH);

    Cached(Callable<T> source, Duration interval, InstantSource clock) {
        this.source = source;
        this.interval = interval;
        this.clock = clock;
    }

    /** Begins a read, if one is due. */
    synchronized void refresh() {
        if (reading.isDone() && age().compareTo(interval) >= 0) {
            begun = System.nanoTime();
            reading = CompletableFuture.runAsync(
                    () -> last = read(), Thread.ofPlatform().name("status").daemon()::start);
        }
    }

    Reading<T> get() {
        CompletableFuture<Void> awaited;
        synchronized (this) {
            awaited = reading.copy()
                    .completeOnTimeout(null, PATIENCE.toNanos() - (System.nanoTime() - begun), TimeUnit.NANOSECONDS);
        }
        awaited.join();
        return age().compareTo(TOO_OLD) < 0 ? last : new Reading<>(null, "it has not answered yet", clock.instant());
    }

    /** The clock may have been set back. */
    private Duration age() {
        return Duration.between(last.time(), clock.instant()).abs();
    }

    private Reading<T> read() {
        try {
            return new Reading<>(source.call(), "", clock.instant());
        } catch (SQLException failure) {
            return new Reading<>(null, Reasons.withoutValues(Failures.describe(failure), false), clock.instant());
        } catch (SiteException failure) {
            return new Reading<>(null, String.valueOf(failure.getMessage()), clock.instant());
        } catch (Exception fault) {
            LOG.error("Reading the status failed", fault);
            return new Reading<>(null, "reading it failed; see the log", clock.instant());
        }
    }
}
