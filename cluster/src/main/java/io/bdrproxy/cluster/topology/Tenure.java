package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.topology.Finding.Answered;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * One server's time in use. Times are nanoseconds since the follower started.
 *
 * @param former the server that was in use before it
 * @param master whether it has been seen writable, and has not since stayed read-only for a whole hold timeout
 * @param troubledAt since when it has been silent or demoted
 * @param lastSeen its last answer
 */
record Tenure(
        long generation,
        InetAddress server,
        long takenAt,
        @Nullable InetAddress former,
        boolean master,
        long demotedAt,
        long troubledAt,
        @Nullable Answered lastSeen) {
    static final long NEVER = Long.MAX_VALUE;

    static Tenure begin(@Nullable Tenure previous, InetAddress server, Finding finding, long now) {
        return new Tenure(
                previous == null ? 1 : previous.generation() + 1,
                server,
                now,
                previous == null ? null : previous.server(),
                finding.writable(),
                NEVER,
                NEVER,
                finding instanceof Answered answered ? answered : null);
    }

    boolean demoted() {
        return demotedAt != NEVER;
    }

    Tenure seeing(@Nullable Finding finding, long now) {
        return switch (finding) {
            case null -> this;
            case Finding.Refused refused -> this;
            case Finding.Silent silent -> with(master, demotedAt, Math.min(troubledAt, now), lastSeen);
            case Answered answered when answered.writable() -> with(true, NEVER, NEVER, answered);
            case Answered answered
            when master -> with(true, Math.min(demotedAt, now), Math.min(troubledAt, now), answered);
            case Answered answered -> with(false, NEVER, NEVER, answered);
        };
    }

    /** From here on it is simply a read-only replica. */
    Tenure asReplica() {
        return with(false, NEVER, NEVER, lastSeen);
    }

    private Tenure with(boolean isMaster, long demotion, long trouble, @Nullable Answered seen) {
        return new Tenure(generation, server, takenAt, former, isMaster, demotion, trouble, seen);
    }
}
