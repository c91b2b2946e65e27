package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The record of who is a site's master. Only the agent that holds its lock changes it, and it outlasts that lock.
 *
 * <p>It keeps one promise: unless the master is {@code alone}, every write that it has acknowledged is in {@code floor}
 * or is held by one of {@code replicas}.
 *
 * @param term goes up with each election
 * @param agent the server whose agent holds the lock, or last did
 * @param master the present master or the last; null until the first
 * @param replicas those that may acknowledge its commits
 * @param floor what the master held when the record last changed
 * @param successor whom it made way for, or the empty string
 */
public record Mandate(
        long term,
        Phase phase,
        String agent,
        @Nullable Master master,
        boolean alone,
        Map<String, Address> replicas,
        History floor,
        String successor,
        String reason) {
    /** A site that has had no election. */
    public static final Mandate NONE = new Mandate(0, Phase.VACANT, "", null, true, Map.of(), History.EMPTY, "", "");

    /** What the lock's holder is doing. */
    public enum Phase {
        ELECTING,
        ACTIVE,
        LEAVING,
        VACANT
    }

    /**
     * A server that was elected.
     *
     * @param origin what stands for it in GTIDs
     */
    public record Master(String name, Address address, String origin) {}

    public boolean isMaster(String server) {
        return master != null && master.name().equals(server);
    }

    Mandate claimedBy(String server, String why) {
        return new Mandate(term + 1, Phase.ELECTING, server, master, alone, replicas, floor, successor, why);
    }

    Mandate leaving(String next, String why) {
        return new Mandate(term, Phase.LEAVING, agent, master, alone, replicas, floor, next, why);
    }

    Mandate vacated(String why) {
        return new Mandate(term, Phase.VACANT, agent, master, alone, replicas, floor, successor, why);
    }

    Mandate amended(boolean isAlone, Map<String, Address> witnesses, History held) {
        return new Mandate(term, phase, agent, master, isAlone, witnesses, floor.plus(held), successor, reason);
    }

    Mandate wonBy(Master winner, boolean isAlone, Map<String, Address> witnesses, History held, String why) {
        return new Mandate(term, Phase.ACTIVE, winner.name(), winner, isAlone, witnesses, held, "", why);
    }
}
