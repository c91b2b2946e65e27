package io.bdrproxy.cluster.election;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The site's history, from which no server may stray.
 *
 * @param origin the master's, all of whose later transactions belong to it too
 */
record Line(History known, String origin) {
    /** Empty only before the first master, while the servers disagree and the document does not say which is right. */
    static Optional<Line> of(Observation seen) {
        Mandate record = seen.record();
        Mandate.Master master = record.master();
        if (master != null) {
            // The master's word counts for what it was given under other servers' names, such as a restored dump.
            History logged = seen.masterSeen().map(Sight.Seen::executed).orElse(History.EMPTY);
            return Optional.of(new Line(record.floor().plus(logged), master.origin()));
        }
        List<Sight.Seen> servers = seen.roster().members().stream()
                .flatMap(member -> seen.seen(member.name()).stream())
                .toList();
        return servers.stream()
                .map(server -> new Line(server.held(), ""))
                .filter(line -> servers.stream()
                        .allMatch(other -> line.known().holds(other.held())
                                && line.strays(other, false).isEmpty()))
                .findFirst()
                .or(() -> seen.roster()
                        .flagged()
                        .flatMap(flagged -> seen.seen(flagged.name()))
                        .map(server -> new Line(server.held(), "")));
    }

    /** @param following whether it reads from the master, which may have gained more since it was looked at */
    History strays(Sight.Seen server, boolean following) {
        History strays = server.executed().strays(known, origin, server.origin());
        if (!following || strays.isEmpty()) {
            return strays;
        }
        // On MariaDB a channel's position starts as the server's, its own strays included.
        return strays.strays(known.plus(server.replication().received()), origin, server.origin())
                .plus(strays.from(server.origin()));
    }

    boolean includes(Sight.Seen server, Observation seen) {
        return strays(server, seen.followsMaster(server)).isEmpty();
    }

    /** As much of it as the servers that answer have applied. */
    History reached(Observation seen) {
        return gathered(seen, Sight.Seen::executed);
    }

    /** Its own that it no longer has. Replication passes over those, so it would never get them back. */
    History lostBy(Sight.Seen server, Observation seen) {
        return known.plus(gathered(seen, Sight.Seen::held))
                .strays(server.executed(), "", "")
                .from(server.origin());
    }

    private History gathered(Observation seen, Function<Sight.Seen, History> part) {
        History all = History.EMPTY;
        for (Sight sight : seen.sights().values()) {
            if (sight instanceof Sight.Seen server && includes(server, seen)) {
                all = all.plus(part.apply(server));
            }
        }
        return all;
    }
}
