package io.bdrproxy.proxy.stats;

import io.bdrproxy.proxy.leg.CloseCause;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/** Counts since the proxy started. */
public final class ProxyStats {
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicLongArray closed = new AtomicLongArray(CloseCause.values().length);
    private final LongAdder commands = new LongAdder();
    private final LongAdder inspected = new LongAdder();
    private final LongAdder ddlAllowed = new LongAdder();
    private final LongAdder ddlRefused = new LongAdder();

    /** Counts a new session, and returns how many are open with it. */
    public int sessionOpened() {
        return open.incrementAndGet();
    }

    @SuppressWarnings("EnumOrdinal")
    public void sessionClosed(CloseCause cause) {
        open.decrementAndGet();
        closed.incrementAndGet(cause.ordinal());
    }

    public void commandReceived() {
        commands.increment();
    }

    public void commandInspected() {
        inspected.increment();
    }

    public void ddlDecided(boolean allowed) {
        (allowed ? ddlAllowed : ddlRefused).increment();
    }

    public long openSessions() {
        return open.get();
    }

    @SuppressWarnings("EnumOrdinal")
    public long closedSessions(CloseCause cause) {
        return closed.get(cause.ordinal());
    }

    public long commands() {
        return commands.sum();
    }

    /** The commands that took the careful path. */
    public long inspectedCommands() {
        return inspected.sum();
    }

    public long allowedDdl() {
        return ddlAllowed.sum();
    }

    public long refusedDdl() {
        return ddlRefused.sum();
    }
}
