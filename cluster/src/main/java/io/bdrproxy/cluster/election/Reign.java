package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.election.Recollection.Condition;
import io.bdrproxy.cluster.election.Report.Readiness;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** While the agent's server is master: keeping the mandate's promise, and making way. */
record Reign(Observation seen, Recollection past, Sight.Seen own) {
    /** As long as a proxy lets open transactions finish. */
    private static final Duration FINISHING = Duration.ofSeconds(1);

    private static final Duration LONGEST_STALL = Duration.ofSeconds(10);
    /** Commits that were under way when semi-synchronous replication came on did not wait. */
    private static final Duration SETTLING = Duration.ofMillis(500);

    private static final Duration FLOOR_PACE = Duration.ofSeconds(5);
    private static final Duration FRESH = Duration.ofMillis(1500);

    Decision rule() {
        Mandate record = seen.record();
        if (!own.writable()) {
            // It may have restarted, and lost commits that a replica has.
            return release(seen.self() + " had turned read-only");
        }
        if (!record.alone() && !own.semiSync().enabled()) {
            // So may one that starts writable. An election finds out.
            return new Decision(
                    new Decision.Fence(seen.self()), "it has restarted, or its commits no longer wait for a replica");
        }
        return makeWay()
                .or(this::keepPromise)
                .or(this::keepOrder)
                .orElseGet(() -> Decision.stay(record.reason()
                        + (record.alone() ? ". It is alone: no replica acknowledges its commits" : "")));
    }

    /** It has said that it is leaving. */
    Decision leave() {
        if (!own.writable()) {
            return release(seen.record().reason());
        }
        return own.proxies() == 0 || past.hasLasted(Condition.MANDATE_UNCHANGED, FINISHING)
                ? new Decision(new Decision.Fence(seen.self()), seen.record().reason())
                : Decision.stay("waiting for open transactions");
    }

    private Decision release(String why) {
        return new Decision(new Decision.Release(seen.record().vacated(why)), why);
    }

    private Optional<Decision> makeWay() {
        Map<String, Report> others = new HashMap<>(seen.reports());
        others.remove(seen.self());
        Ranking.Entry best =
                Ranking.best(seen, others).filter(Ranking.Entry::caughtUp).orElse(null);
        if (seen.stopping()) {
            return announce(best == null ? "" : best.name(), "the agent of " + seen.self() + " was stopped");
        }
        if (best == null || !answers(best.name())) {
            return Optional.empty();
        }
        if (seen.roster().find(seen.self()).isEmpty()) {
            return announce(best.name(), seen.self() + " was taken out of the document");
        }
        boolean due = best.report().readiness() == Readiness.DUE
                && Ranking.outranksMaster(best.member(), best.report().automatic(), seen);
        return due ? announce(best.name(), seen.self() + " made way") : Optional.empty();
    }

    /** A report outlasts its server's host by as long as a session. */
    private boolean answers(String server) {
        return seen.seen(server)
                .filter(sight -> seen.now() - sight.askedAt() < FRESH.toNanos())
                .isPresent();
    }

    private Optional<Decision> announce(String successor, String why) {
        return decided(new Decision.Amend(seen.record().leaving(successor, why)), why);
    }

    private Optional<Decision> keepPromise() {
        Mandate record = seen.record();
        SemiSync semiSync = own.semiSync();
        Map<String, Address> witnesses = witnesses();
        boolean promising = !record.alone() || semiSync.enabled();
        String lapse = !semiSync.waiting()
                ? "semi-synchronous replication was changed by hand"
                : witnesses.isEmpty()
                        ? "no replica is left"
                        : past.hasLasted(Condition.STALLED, LONGEST_STALL)
                                ? "no replica has acknowledged for " + LONGEST_STALL.toSeconds() + " s"
                                : "";
        if (promising && !lapse.isEmpty()) {
            return decided(
                    new Decision.GoAlone(record.amended(true, witnesses, own.executed())),
                    "commits stop waiting, since " + lapse);
        }
        if (!witnesses.equals(record.replicas())) {
            return decided(
                    new Decision.Amend(record.amended(record.alone(), witnesses, own.executed())),
                    "the replicas that may acknowledge are now " + witnesses.keySet());
        }
        if (!promising && semiSync.replicas() > 0 && witnesses.keySet().stream().anyMatch(this::keepsPace)) {
            return decided(new Decision.Protect(), "a replica is ready to acknowledge");
        }
        if (record.alone()
                && past.hasLasted(Condition.SEMI_SYNC_ON, SETTLING)
                && !past.hasLasted(Condition.STALLED, Duration.ZERO)) {
            return decided(
                    new Decision.Amend(record.amended(false, witnesses, own.executed())),
                    "every commit now waits for a replica");
        }
        return Optional.empty();
    }

    /** One with no agent stays for as long as it could acknowledge, or is not known to be gone. */
    private Map<String, Address> witnesses() {
        SortedMap<String, Address> witnesses = seen.witnesses();
        Map<String, Address> known = new HashMap<>(seen.record().replicas());
        seen.roster().members().forEach(member -> known.put(member.name(), member.address()));
        known.forEach((name, address) -> {
            Report report = seen.reports().get(name);
            boolean stays = report != null
                    ? report.witness()
                    : seen.seen(name)
                            .map(server ->
                                    server.semiSync().acknowledging() && seen.followsMaster(server) && !server.quiet())
                            .orElseGet(() -> seen.record().replicas().containsKey(name) && !isGone(name));
            if (stays && !name.equals(seen.self())) {
                witnesses.putIfAbsent(name, address);
            }
        });
        return witnesses;
    }

    private boolean isGone(String server) {
        return past.unseenFor(server, seen.lease())
                || (seen.sights().get(server) instanceof Sight.Unseen unseen && unseen.refused());
    }

    private boolean keepsPace(String replica) {
        return seen.seen(replica)
                .filter(server -> server.semiSync().acknowledging()
                        && server.replication().reading() == Replication.Reading.RUNNING
                        && seen.followsMaster(server)
                        && server.held().holds(past.heldEarlier()))
                .isPresent();
    }

    private Optional<Decision> keepOrder() {
        Mandate record = seen.record();
        for (Roster.Member member : seen.roster().members()) {
            String name = member.name();
            if (!seen.hasAgent(name)
                    && seen.seen(name)
                            .filter(server ->
                                    server.writable() && !server.origin().equals(own.origin()))
                            .filter(server -> !seen.followsMaster(server))
                            .isPresent()) {
                return decided(new Decision.Fence(name), name + " takes writes, is not master, and has no agent");
            }
        }
        if (!own.executed().strays(record.floor(), own.origin(), own.origin()).isEmpty()
                && past.hasLasted(Condition.MANDATE_UNCHANGED, FLOOR_PACE)) {
            return decided(
                    new Decision.Amend(record.amended(record.alone(), record.replicas(), own.executed())),
                    "it was given transactions that began elsewhere");
        }
        boolean unrecorded = seen.automatic()
                && seen.roster()
                        .find(seen.self())
                        .filter(self -> !self.flagged())
                        .isPresent()
                && seen.roster()
                        .flagged()
                        .filter(other -> Ranking.isChosenByHand(other, seen))
                        .isEmpty();
        return unrecorded ? decided(new Decision.Flag(), "the document is to name the master") : Optional.empty();
    }

    private static Optional<Decision> decided(Decision.Action action, String reason) {
        return Optional.of(new Decision(action, reason));
    }
}
