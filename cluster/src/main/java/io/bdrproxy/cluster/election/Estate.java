package io.bdrproxy.cluster.election;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the next master must hold before it takes a write, and where that is to be had. */
sealed interface Estate {
    /** No server may be promoted. */
    record Unsettled(String reason) implements Estate {}

    /**
     * All is known.
     *
     * @param holder a server that holds all of it
     * @param consulted those that must be quiet for it to be final
     */
    record Settled(History owed, Roster.Member holder, List<String> consulted) implements Estate {}

    static Estate of(Observation seen) {
        Mandate record = seen.record();
        Mandate.Master master = record.master();
        // Taking a lost master out of the document gives up what it alone held.
        boolean givenUp = master != null
                && seen.roster().find(master.name()).isEmpty()
                && seen.masterSeen().isEmpty();
        List<String> consulted = consulted(seen, givenUp);
        String obstacle = givenUp ? "" : obstacle(seen, consulted);
        if (!obstacle.isEmpty()) {
            return new Unsettled(obstacle);
        }
        Line line = Line.of(seen).orElse(null);
        if (line == null) {
            return new Unsettled("no server holds all that the others hold; set master: true on the one that is right");
        }
        History owed = line.reached(seen).plus(givenUp ? History.EMPTY : line.known());
        for (String name : consulted) {
            Sight.Seen server = seen.seen(name).orElseThrow();
            owed = owed.plus(
                    line.includes(server, seen) ? server.held() : server.held().from(line.origin()));
        }
        return held(owed, line, seen, consulted);
    }

    private static List<String> consulted(Observation seen, boolean givenUp) {
        Mandate record = seen.record();
        Mandate.Master master = record.master();
        if (master == null) {
            boolean named = seen.roster()
                    .flagged()
                    .flatMap(flagged -> seen.seen(flagged.name()))
                    .isPresent();
            return seen.roster().members().stream()
                    .map(Roster.Member::name)
                    .filter(name -> !named || seen.seen(name).isPresent())
                    .toList();
        }
        List<String> replicas = record.replicas().keySet().stream()
                .filter(name -> seen.seen(name).isPresent()
                        || (!givenUp && seen.roster().find(name).isPresent()))
                .sorted()
                .toList();
        Sight.Seen former = seen.masterSeen().orElse(null);
        if (former == null) {
            return Stream.concat(replicas.stream(), returned(seen)).distinct().toList();
        }
        // Semi-synchronous replication does not outlast a restart, in which such a server may have lost commits.
        // Even if it was alone, it must not give out again the numbers of those that a replica has.
        boolean whole = former.durable() || former.semiSync().waiting();
        return Stream.concat(Stream.of(master.name()), whole ? Stream.empty() : replicas.stream())
                .toList();
    }

    /** A replica that was dropped for its silence acknowledges again when it returns, before the master has noted it. */
    private static Stream<String> returned(Observation seen) {
        return seen.roster().members().stream()
                .map(Roster.Member::name)
                .filter(name -> seen.seen(name)
                        .filter(server -> server.semiSync().acknowledging() && seen.followsMaster(server))
                        .isPresent());
    }

    private static String obstacle(Observation seen, List<String> consulted) {
        Mandate.Master master = seen.record().master();
        boolean masterLost = master != null && seen.masterSeen().isEmpty();
        if (master != null
                && masterLost
                && (seen.record().alone()
                        || consulted.stream().noneMatch(seen.record().replicas()::containsKey))) {
            return master.name()
                    + " was master with no replica to acknowledge its writes, and does not answer. Bring it"
                    + " back, or take it out of the document to give up the writes that it alone holds";
        }
        for (String name : consulted) {
            Sight.Seen server = seen.seen(name).orElse(null);
            if (server == null) {
                return name + " does not answer, and may hold writes that no other server has. Bring it back, or take"
                        + " it out of the document";
            }
            if (master != null && masterLost && !server.semiSync().acknowledging()) {
                return name
                        + " has restarted, and may have lost writes that it had acknowledged, or it was still joining."
                        + " Bring " + master.name() + " back, or take it out of the document to give those up";
            }
        }
        return "";
    }

    private static Estate held(History owed, Line line, Observation seen, List<String> consulted) {
        List<Roster.Member> servers = new ArrayList<>(seen.roster().members());
        Mandate.Master master = seen.record().master();
        if (master != null) {
            servers.add(new Roster.Member(master.name(), master.address(), 0, Duration.ZERO, false));
        }
        return servers.stream()
                .filter(member -> seen.seen(member.name())
                        .filter(server ->
                                line.includes(server, seen) && server.held().holds(owed))
                        .isPresent())
                .min(Comparator.comparing(
                                (Roster.Member member) -> !member.name().equals(seen.self()))
                        .thenComparing(member -> !seen.record().isMaster(member.name()))
                        .thenComparing(member ->
                                !seen.seen(member.name()).orElseThrow().drained()))
                .<Estate>map(holder -> new Settled(owed, holder, consulted))
                .orElseGet(() -> new Unsettled("no server in good order holds " + owed.without(line.reached(seen))
                        + ", which may have been acknowledged. Bring the last master back, or stop it and take it out of the"
                        + " document to give those up"));
    }
}
