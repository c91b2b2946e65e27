package io.bdrproxy.cluster.topology;

/** What may be done on a {@link Snapshot}'s server. */
public enum Access {
    /** Use it. So it is also with a server that is simply a read-only replica, and with one that does not answer. */
    OPEN,

    /**
     * It was writable, is now read-only, and the name may yet move. This lasts no longer than the hold timeout, and
     * does not recur until the server has been writable again.
     */
    DEMOTED,

    /** The name has left it. No new transaction starts there; open ones may still commit. */
    FINISHING,

    /** Nothing may commit there any more, and no other server is usable yet. */
    CLOSED
}
