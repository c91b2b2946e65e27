package io.bdrproxy.cluster.topology;

import java.util.Set;

/** What one look at a server found. Times are on the follower's clock. */
sealed interface Finding {
    long askedAt();

    default boolean writable() {
        return false;
    }

    /**
     * The service account could use it.
     *
     * @param sites those that its {@code _bdr} holds
     */
    record Answered(long askedAt, boolean writable, Set<String> sites, Position position) implements Finding {}

    /** Something is there, but the service account cannot use it. */
    record Refused(long askedAt, String cause) implements Finding {}

    record Silent(long askedAt, long gaveUpAt, String cause) implements Finding {}
}
