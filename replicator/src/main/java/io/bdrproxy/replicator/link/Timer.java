package io.bdrproxy.replicator.link;

import java.time.Duration;

/** Tells when an interval has passed, on the monotonic clock. */
final class Timer {
    private final long interval;
    private long started = System.nanoTime();

    Timer(Duration interval) {
        this.interval = interval.toNanos();
    }

    boolean isDue() {
        return System.nanoTime() - started >= interval;
    }

    void restart() {
        started = System.nanoTime();
    }

    /** Restarts if it is due, and says whether it was. */
    boolean lap() {
        boolean due = isDue();
        if (due) {
            restart();
        }
        return due;
    }
}
