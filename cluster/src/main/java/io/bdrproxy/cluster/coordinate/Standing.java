package io.bdrproxy.cluster.coordinate;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How far the site's latest coordinated statement has got, for display.
 *
 * @param stamp its stamp at the origin
 */
public record Standing(String origin, long stamp, String statement, String step, String waitingFor) {
    /** Of the statement that this site coordinates, until it has run everywhere. */
    public static Optional<Standing> asPrimary(Connection connection, String site) throws SQLException {
        Coordination latest = Coordination.read(connection, site).orElse(null);
        if (latest == null || latest.step() == Coordination.Step.CANCELLED) {
            return Optional.empty();
        }
        if (Coordination.isRunning(connection, site)) {
            return Optional.of(new Standing(
                    site, latest.stamp(), latest.statement(), latest.step().label(), ""));
        }
        List<Peer> awaited = awaited(Peer.all(connection, site), latest);
        boolean ran = latest.step() == Coordination.Step.RUNNING;
        return ran && awaited.isEmpty()
                ? Optional.empty()
                : Optional.of(new Standing(
                        site,
                        latest.stamp(),
                        latest.statement(),
                        ran ? "applying" : latest.step().label(),
                        describe(awaited, latest.token())));
    }

    /** Of this site's hold, until it is lifted. */
    public static Optional<Standing> asSecondary(Connection connection, String site) throws SQLException {
        return Hold.read(connection, site)
                .filter(hold -> !hold.step().isOver())
                .map(hold -> new Standing(
                        hold.origin(),
                        hold.stamp(),
                        hold.statement(),
                        hold.step().label(),
                        hold.note().isEmpty() ? hold.origin() : hold.note()));
    }

    /** The sites that have not done what the step asks. */
    static List<Peer> awaited(List<Peer> peers, Coordination coordination) {
        String token = coordination.token();
        return peers.stream()
                .filter(peer -> coordination.sites().contains(peer.name()))
                .filter(peer -> switch (coordination.step()) {
                    case PREPARING -> !peer.hasReached(token, Hold.Step.PREPARED);
                    case HOLDING -> !peer.hasReached(token, Hold.Step.DRAINED);
                    case RUNNING, CANCELLED -> peer.holds(token);
                })
                .toList();
    }

    /** Those that have not answered come first, since the others may only be waiting for them. */
    static String describe(List<Peer> awaited, String token) {
        return awaited.stream()
                .sorted(Comparator.comparing(
                        peer -> peer.trouble().isEmpty() && peer.hasReached(token, Hold.Step.NOTICED)))
                .map(peer -> peer.describe(token))
                .collect(joining(", "));
    }
}
