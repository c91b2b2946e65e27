package io.bdrproxy.cluster.coordinate;

/** How a coordinated statement ended. */
public sealed interface Result {
    /**
     * It was sent, and has its own reply.
     *
     * @param behind the sites that have yet to run it, and why; empty if there is none
     */
    record Sent(String behind) implements Result {}

    /** Nothing has changed. */
    record Refused(String message) implements Result {}

    /** Nothing has changed, and the client has asked for that. */
    record Cancelled() implements Result {}
}
