package io.bdrproxy.cluster.election;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an agent says of its server, for as long as its session lasts.
 *
 * @param term the agent has seen this term, so it will let its server acknowledge no earlier master's commits
 * @param automatic its {@code automaster}
 * @param witness whether the server may acknowledge the master's commits
 * @param acknowledging whether it has begun to. Until then, its being on record stands in the way of a failover
 * @param lagSeconds how long it has lacked a transaction that another server has; null if that is not known
 */
public record Report(
        long term,
        boolean automatic,
        State state,
        boolean witness,
        boolean acknowledging,
        Readiness readiness,
        @Nullable Long lagSeconds,
        String detail) {
    /** What the server is to the site. */
    public enum State {
        MASTER,
        REPLICA,
        WAITING,
        KEPT_OUT,
        DOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** How near the server is to becoming master. Each includes the one before. */
    public enum Readiness {
        UNFIT,
        /** It could be, if no other can. */
        BEHIND,
        CAUGHT_UP,
        /** It has waited out its delay, and would take over from a live master with no pause to catch up. */
        DUE;

        boolean isAtLeast(Readiness other) {
            return compareTo(other) >= 0;
        }
    }
}
