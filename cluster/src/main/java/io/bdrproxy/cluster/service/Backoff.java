package io.bdrproxy.cluster.service;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * A server counts each login that we break off over its certificate toward blocking our address. So after one, the next
 * waits for a pause that doubles, unless something has changed that could make it pass.
 */
public final class Backoff {
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);

    private final LongSupplier nanos;
    private boolean holding;
    private long since;
    private Duration pause = FIRST_PAUSE;

    public Backoff() {
        this(System::nanoTime);
    }

    Backoff(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** Whether it is too soon for another login. */
    public synchronized boolean holds() {
        if (holding && nanos.getAsLong() - since >= pause.toNanos()) {
            holding = false;
            pause = pause.multipliedBy(2);
        }
        return holding;
    }

    public synchronized void failed() {
        holding = true;
        since = nanos.getAsLong();
    }

    /** Lets the next login go at once. If it fails too, the pause is no shorter for it. */
    public synchronized void lift() {
        holding = false;
    }

    /** A login has passed. */
    public synchronized void reset() {
        holding = false;
        pause = FIRST_PAUSE;
    }
}
