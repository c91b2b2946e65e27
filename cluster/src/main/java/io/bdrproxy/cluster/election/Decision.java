package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;

/** What an agent is to do next, and why. */
public record Decision(Action action, String reason) {
    static Decision stay(String reason) {
        return new Decision(new Stay(), reason);
    }

    /** One step. */
    public sealed interface Action {}

    /** Nothing. */
    public record Stay() implements Action {}

    /** Make a server read-only, with no waiting commit acknowledged, and then stop it reading from its source. */
    public record Fence(String server) implements Action {}

    /**
     * Replicate from a server.
     *
     * @param anew whether to set the channel up, which drops its relay log, and not only start it
     */
    public record Follow(Address source, boolean anew, boolean acknowledging) implements Action {}

    /** Stop reading from the source, and acknowledging. */
    public record Withdraw() implements Action {}

    /** Make commits wait for a replica. */
    public record Protect() implements Action {}

    /** Set the document's flag. */
    public record Flag() implements Action {}

    /** Writes the mandate, if it is still as it was observed, as are the reports of the replicas that it drops. */
    public sealed interface Write extends Action {
        Mandate mandate();
    }

    /** Take the lock. */
    public record Claim(Mandate mandate) implements Write {}

    /** Keep the lock. */
    public record Amend(Mandate mandate) implements Write {}

    /** Keep the lock, and only then let commits stop waiting. */
    public record GoAlone(Mandate mandate) implements Write {}

    /** End replication, make commits wait unless it is alone, write, and only then take writes. */
    public record Promote(Mandate mandate) implements Write {}

    /** Give the lock up. */
    public record Release(Mandate mandate) implements Write {}
}
