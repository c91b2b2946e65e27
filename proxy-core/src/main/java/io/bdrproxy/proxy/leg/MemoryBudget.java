package io.bdrproxy.proxy.leg;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that all sessions together may use for large packets that must be seen whole. */
public final class MemoryBudget {
    private static final long MOST_SPARE = 32 << 20;

    private final AtomicLong left;

    /** Apart from the rest, so that a {@link Spare} never costs another session its packet. */
    private final AtomicLong leftForSpares;

    public MemoryBudget(long bytes) {
        this.left = new AtomicLong(bytes);
        this.leftForSpares = new AtomicLong(Math.min(bytes / 8, MOST_SPARE));
    }

    boolean take(long bytes) {
        return take(left, bytes);
    }

    void giveBack(long bytes) {
        left.addAndGet(bytes);
    }

    boolean takeSpare(long bytes) {
        return take(leftForSpares, bytes);
    }

    void giveBackSpare(long bytes) {
        leftForSpares.addAndGet(bytes);
    }

    private static boolean take(AtomicLong account, long bytes) {
        if (account.addAndGet(-bytes) >= 0) {
            return true;
        }
        account.addAndGet(bytes);
        return false;
    }
}
