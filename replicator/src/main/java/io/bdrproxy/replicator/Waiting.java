package io.bdrproxy.replicator;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits that need no checked exception: a link is ended by closing its connections, never by an interrupt. */
public final class Waiting {
    private Waiting() {}

    /** The caller holds the monitor, and looks at its condition again afterwards. */
    public static void on(Object monitor, Duration most) {
        try {
            TimeUnit.NANOSECONDS.timedWait(monitor, most.toNanos());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    public static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }
}
