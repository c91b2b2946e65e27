package io.bdrproxy.cluster.topology;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The site's master, as sessions see it. No method blocks, so event loops may call them all. */
public interface Topology {
    Snapshot current();

    /** The subscriber hears of every later change. */
    void subscribe(Subscriber subscriber);

    /** A dial failed or a connection broke, so look at once. */
    void serverFailed();

    /**
     * A client was told "read-only", so look at once at the name and at whether the server really is.
     *
     * @return the snapshot after a look that began after this call; it comes in bounded time, and never fails
     */
    CompletionStage<Snapshot> readOnlySeen();

    /** What sessions on the present server must ask before they trust it; null if nothing. */
    default @Nullable Oversight oversight() {
        return null;
    }

    /** False for a literal IP address. */
    boolean canMove();

    /** Counts into the present switchover's report. */
    void sessionMoved();

    /** Counts into the present switchover's report. */
    void sessionClosed();

    /** Called in order, from one thread, and never blocks. */
    @FunctionalInterface
    interface Subscriber {
        /**
         * Tells of a new generation or a new access.
         *
         * @return completes, for {@link Access#FINISHING}, when no transaction or command is open on the old server;
         *     for {@link Access#CLOSED}, when nothing more can be acknowledged from it; and for the first snapshot of
         *     a generation, when the idle sessions have been moved or closed
         */
        CompletionStage<?> changed(Snapshot snapshot);
    }
}
