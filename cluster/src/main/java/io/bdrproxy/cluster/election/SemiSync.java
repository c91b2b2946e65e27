package io.bdrproxy.cluster.election;

/**
 * A server's semi-synchronous replication.
 *
 * @param enabled whether it is switched on for its own commits
 * @param waiting whether each commit does wait, after its sync and with no time limit
 * @param replicas how many are connected to acknowledge
 * @param blocked how many commits are waiting now
 * @param acknowledged how many have been acknowledged
 * @param acknowledging whether it acknowledges its source's commits. A restart switches this off
 */
public record SemiSync(
        boolean enabled, boolean waiting, int replicas, int blocked, long acknowledged, boolean acknowledging) {
    public static final SemiSync NONE = new SemiSync(false, false, 0, 0, 0, false);
}
