package io.bdrproxy.it.campaign;

import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

/**
 * One thing that goes wrong, and is put right.
 *
 * @param after from the start of its round
 * @param size from 0 to 1: how long a delay or how large a skew, say
 */
record Fault(Type type, Set<Part> victims, Duration after, Duration lasting, double size) {
    enum Type {
        KILL,
        /** East's master is killed while it has commits that no replica has received. */
        STRAND,
        /** By SIGTERM. */
        STOP,
        FREEZE,
        /** The victims reach only each other. */
        ISOLATE,
        /** Only the connections among the victims are held. */
        SEPARATE,
        CUT,
        /** The victims' connections to Consul and to other sites go silent for good. */
        FORGET,
        DELAY,
        SKEW_CLOCK,
        FILL_SCRATCH,
        /** East's master is outweighed. */
        REWEIGH,
        /** West's planned switchover. */
        MOVE_NAME,
        /** West's master crashes, and its replica takes the name once it has the master's log. */
        FAIL_OVER,
        BREAK_DNS
    }

    /** Whether it can part east's master from its replicas, or from the right to be master. */
    boolean mayStrand() {
        return type != Type.SKEW_CLOCK
                && type != Type.REWEIGH
                && victims.stream().anyMatch(Part::isInElection);
    }

    @Override
    public String toString() {
        return type + " " + new TreeSet<>(victims) + " at " + after.toMillis() + " ms for " + lasting.toMillis()
                + " ms, size " + Math.round(size * 100);
    }
}
