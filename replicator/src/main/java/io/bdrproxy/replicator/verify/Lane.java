package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkReport;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.replicator.start.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A link at one moment.
 *
 * @param source null if that site is not among those reached
 * @param hold why it will not move by itself, or empty
 */
record Lane(@Nullable Party source, Party target, LinkRow row, GtidPosition position, String hold) {
    static List<Lane> into(Party target, Parties parties) throws SQLException {
        List<Lane> lanes = new ArrayList<>();
        boolean blocked = false;
        List<LinkRow> rows = Source.links(target.connection(), target.site());
        for (LinkRow row : rows) {
            blocked |= row.paused() || row.state() == LinkState.STOPPED;
        }
        for (LinkRow row : rows) {
            String position = row.position();
            if (position != null) {
                lanes.add(new Lane(
                        parties.find(row.source()).orElse(null),
                        target,
                        row,
                        GtidPosition.parse(position),
                        hold(target, row, blocked)));
            }
        }
        return lanes;
    }

    private static String hold(Party target, LinkRow row, boolean siblingIsHeld) throws SQLException {
        if (row.paused()) {
            return "is paused";
        }
        if (row.state() == LinkState.STOPPED && row.order().kind() == Order.Kind.NONE) {
            return "is stopped";
        }
        // A replica does not know who holds the link's lock at its master.
        if (!target.server().isReadOnly() && !LinkReport.isRun(target.connection(), row.site(), row.source())) {
            return "is run by no process";
        }
        return siblingIsHeld && row.state() == LinkState.RUNNING && !row.error().isEmpty()
                ? "waits for another link"
                : "";
    }

    String origin() {
        return row.source();
    }

    /** The same for a link at every moment. */
    String name() {
        return "the link from " + origin() + " to " + target;
    }

    boolean isHeld() {
        return !hold.isEmpty();
    }

    /** Whether it has stopped at a transaction. */
    boolean isHalted() {
        return row.state() == LinkState.STOPPED && !row.stoppedAt().isEmpty();
    }

    boolean hasPassed(@Nullable Gtid gtid) {
        return gtid == null || position.contains(gtid);
    }

    /** Why what it has yet to carry is in doubt. */
    String delay() {
        return name() + " " + (isHeld() ? hold : "has not caught up");
    }

    /** Why the source's log cannot show what it has yet to carry, as far as the other links from there do not make up for it. */
    Optional<String> blindness(List<Lane> before, List<Lane> after) throws SQLException {
        if (source != null) {
            return GtidPosition.lackedBy(source.connection(), position).isEmpty()
                    ? Optional.empty()
                    : Optional.of("the server read for " + origin() + " lacks transactions that " + target
                            + " has from there");
        }
        boolean level = Stream.concat(before.stream(), after.stream())
                .filter(lane -> lane.origin().equals(origin()))
                .allMatch(lane -> lane.row.applied() == row.applied());
        return level
                ? Optional.empty()
                : Optional.of("the sites have not applied the same changes from " + origin()
                        + ", whose log is not being read");
    }
}
