package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Replication;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a process stands toward the master that Consul names. {@link #next} is a pure function.
 *
 * @param address the server that is in use, or last was
 * @param lastSeen its last answer
 * @param since when the access last changed
 * @param troubledAt when the server was last known to take writes
 * @param handover how the server took over, unless it is the first
 */
record Allegiance(
        Snapshot snapshot,
        @Nullable Address address,
        Sight.@Nullable Seen lastSeen,
        long since,
        long troubledAt,
        @Nullable Handover handover) {
    /**
     * @param watched the server of which {@code sight} is the last look
     * @param acknowledged whether the subscribers have done what the snapshot asks
     */
    Allegiance next(
            Appointment appointed,
            @Nullable Address watched,
            @Nullable Sight sight,
            boolean acknowledged,
            long now,
            long hold) {
        String why = sentence(appointed.reason());
        return switch (snapshot.access()) {
            case OPEN, DEMOTED -> serve(appointed, sight, now, hold);
            case FINISHING ->
                acknowledged || now - since >= Follower.FINISH_WAIT ? with(Access.CLOSED, why, now) : this;
            case CLOSED ->
                watched != null && watched.equals(appointed.address()) && sight != null
                        ? take(appointed, watched, sight, now, hold)
                        : with(
                                Access.CLOSED,
                                appointed.address() == null
                                        ? why
                                        : appointed.server() + " is named as master, and has not answered yet.",
                                now);
        };
    }

    private Allegiance serve(Appointment appointed, @Nullable Sight sight, long now, long hold) {
        if (!Objects.equals(appointed.address(), address)) {
            boolean wasWell = sight instanceof Sight.Seen last && last.writable();
            return new Allegiance(snapshot, address, lastSeen, since, wasWell ? now : troubledAt, handover)
                    .with(Access.FINISHING, sentence(appointed.reason()), now);
        }
        String name = appointed.server() + " at " + address;
        if (!(sight instanceof Sight.Seen seen)) {
            return with(snapshot.access(), name + " is master, but does not answer.", now);
        }
        if (!seen.socket().equals(snapshot.server())
                || (!seen.writable() && seen.replication().reading() != Replication.Reading.STOPPED)) {
            return with(Access.FINISHING, name + " is no longer the master.", now);
        }
        var seeing = new Allegiance(snapshot, address, seen, since, seen.writable() ? now : troubledAt, handover);
        if (seen.writable()) {
            return seeing.with(Access.OPEN, name + " is master: " + sentence(appointed.reason()), now);
        }
        return seeing.with(
                now - troubledAt < hold ? Access.DEMOTED : Access.OPEN,
                name + " has turned read-only, and Consul has named no other master.",
                now);
    }

    private Allegiance take(Appointment appointed, Address next, Sight sight, long now, long hold) {
        String name = appointed.server() + " at " + next;
        if (!(sight instanceof Sight.Seen seen)) {
            return with(Access.CLOSED, name + " does not answer: " + sentence(((Sight.Unseen) sight).cause()), now);
        }
        if (!seen.writable()) {
            return with(Access.CLOSED, name + " is named as master, but is read-only.", now);
        }
        // Agents promote a server only with every acknowledged write. Without them, that is the operator's task.
        History lacked = lastSeen == null || appointed.elected()
                ? History.EMPTY
                : lastSeen.executed().without(seen.executed());
        if (!lacked.isEmpty() && now - since < hold / 3 * 2) {
            return with(Access.CLOSED, name + " lacks transactions that " + address + " has.", now);
        }
        return new Allegiance(
                new Snapshot(
                        snapshot.generation() + 1,
                        seen.socket(),
                        Access.OPEN,
                        name + " is master: " + sentence(appointed.reason())),
                next,
                seen,
                now,
                now,
                address == null
                        ? null
                        : new Handover(
                                address,
                                next,
                                appointed.reason(),
                                Duration.ofNanos(now - troubledAt),
                                appointed.elected()
                                        ? Handover.Comparison.MADE
                                        : Handover.Comparison.OLD_SERVER_NOT_ASKED,
                                lacked.toString()));
    }

    private Allegiance with(Access access, String reason, long now) {

        return new Allegiance(
                new Snapshot(snapshot.generation(), snapshot.server(), access, reason),
                address,
                lastSeen,
                access == snapshot.access() ? since : now,
                troubledAt,
                handover);
    }

    private static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }
}
