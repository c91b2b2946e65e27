package io.bdrproxy.cluster.topology;

import org.jspecify.annotations.Nullable;

/** Where the follower stands. */
sealed interface Phase {
    /** No server has been taken into use. */
    record Starting(String obstacle) implements Phase {}

    /** There is a server, which is in use or was until the name left it. */
    sealed interface Placed extends Phase {
        Tenure tenure();
    }

    /** The server is in use. Only the step that took it into use has the handover. */
    record Serving(Tenure tenure, @Nullable Handover handover) implements Placed {}

    /** The name has left the server. */
    sealed interface Leaving extends Placed {
        long leftAt();

        /** Since when clients have had no server to write to. */
        default long pausedAt() {
            return Math.min(tenure().troubledAt(), leftAt());
        }
    }

    /** Open transactions may still commit. */
    record Finishing(Tenure tenure, long leftAt) implements Leaving {}

    /** Sessions are being cut off from the server. */
    record Closing(Tenure tenure, long leftAt, long since) implements Leaving {}

    /**
     * Nothing more can be acknowledged from the server, and its successor is being checked.
     *
     * @param last what the server held after that, once it has said so
     * @param fitAt since when a successor has lacked nothing but transactions
     */
    record Checking(
            Tenure tenure,
            long leftAt,
            long since,
            @Nullable Position last,
            long fitAt,
            String obstacle) implements Leaving {}
}
