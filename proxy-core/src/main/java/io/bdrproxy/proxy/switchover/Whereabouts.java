package io.bdrproxy.proxy.switchover;

import io.bdrproxy.proxy.dial.ThreadIds;
import java.util.HashSet;
import java.util.Set;

/** Which server and thread a session has, and the thread ids by which its client may still know it. */
final class Whereabouts {
    private final ThreadIds ids;
    private final ThreadIds.Seat seat;
    private final Set<Long> reserved = new HashSet<>(0);
    private boolean moved;

    Whereabouts(ThreadIds ids, long generation, long threadId) {
        this.ids = ids;
        this.seat = new ThreadIds.Seat(generation, threadId);
    }

    long generation() {
        return seat.generation();
    }

    boolean hasMoved() {
        return moved;
    }

    void mayLeave() {
        if (seat.threadId() != ThreadIds.NOBODY && reserved.add(seat.threadId())) {
            ids.reserve(seat.threadId(), seat);
        }
    }

    /** A server that restarts gives the thread's id to someone else. */
    void lost() {
        mayLeave();
        seat.moveTo(seat.generation(), ThreadIds.NOBODY);
    }

    void movedTo(long generation, long threadId) {
        moved = true;
        seat.moveTo(generation, threadId);
    }

    void ended() {
        reserved.forEach(ids::retire);
        if (reserved.isEmpty()) {
            ids.sessionEnded(seat.threadId());
        }
    }
}
