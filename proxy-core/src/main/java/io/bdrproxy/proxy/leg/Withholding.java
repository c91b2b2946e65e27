package io.bdrproxy.proxy.leg;

import io.bdrproxy.cluster.topology.Oversight;
import java.time.Duration;

/**
 * Keeps a server's replies from the client until they are confirmed. A server tells a client OK when its wait for a
 * replica is cut short, so a reply is doubted if it comes after a silence. Prompt ones cost two readings of the clock.
 */
final class Withholding {
    /** Longer than a replica takes to acknowledge, and shorter than any driver's query timeout. */
    private static final long SILENCE = Duration.ofMillis(50).toNanos();

    final Oversight oversight;
    private long quietSince = System.nanoTime();
    private boolean heard = true;
    private int doubts;

    Withholding(Oversight oversight) {
        this.oversight = oversight;
    }

    void sent() {
        if (heard) {
            heard = false;
            quietSince = System.nanoTime();
        }
    }

    /** Bytes have arrived. Returns whether they raise a doubt, which the caller must {@link #settle}. */
    boolean doubts() {
        long now = System.nanoTime();
        boolean doubted = now - quietSince >= SILENCE || oversight.doubtsEveryReply();
        quietSince = now;
        heard = true;
        doubts += doubted ? 1 : 0;
        return doubted;
    }

    void settle() {
        doubts--;
    }

    boolean isOn() {
        return doubts > 0;
    }
}
