package io.bdrproxy.proxy.switchover;

import io.bdrproxy.cluster.topology.Access;

/** What a session must do next about its server. The decision is a pure function. */
enum Course {
    STAY,
    MOVE,
    /** Close it, at a safe point, so that its pool connects again. */
    CLOSE,
    /** Close it although something is under way: nothing more may be acknowledged from that server. */
    CUT;

    /** What a session is in the middle of. */
    enum Activity {
        NOTHING,
        /** A transaction, a cursor or a half-sent execution. */
        TRANSACTION,
        COMMAND
    }

    /**
     * Decides.
     *
     * @param replaced whether another server has been taken into use since the session's
     * @param orphaned whether the session has lost its server
     * @param wanted whether its client is waiting
     */
    static Course decide(
            Access access, boolean replaced, boolean orphaned, boolean movable, Activity activity, boolean wanted) {
        boolean fenced = replaced || access == Access.CLOSED;
        if (activity == Activity.COMMAND) {
            return fenced ? CUT : STAY;
        }
        if (!movable) {
            if (activity == Activity.NOTHING) {
                return fenced || orphaned || access == Access.FINISHING ? CLOSE : STAY;
            }
            return fenced || orphaned ? CUT : STAY;
        }
        boolean usable = access == Access.OPEN || access == Access.DEMOTED;
        // A lost server may come back. Until then, only a session that is wanted waits for it by dialling.
        return usable && (replaced || (orphaned && wanted)) ? MOVE : STAY;
    }

    /** Whether a command may go to the session's server, which is neither replaced nor lost. */
    static boolean admits(Access access, boolean inTransaction, boolean startsTransaction) {
        return switch (access) {
            case OPEN -> true;
            // A transaction that started now would fail at its first write. A single write can be sent again.
            case DEMOTED -> inTransaction || !startsTransaction;
            case FINISHING -> inTransaction;
            case CLOSED -> false;
        };
    }
}
