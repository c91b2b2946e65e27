package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.election.Report.Readiness;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** While the site has no master: standing for it, and winning. */
record Succession(Observation seen, Recollection past, Sight.Seen own, Report report) {
    /** After an outage of Consul the agents return one by one, and the first need not be the best. */
    private static final Duration GATHERING = Duration.ofSeconds(2);

    /** Nobody holds the lock. */
    Decision stand() {
        Mandate record = seen.record();
        List<String> serving = record.master() == null ? serving() : List.of();
        if (serving.equals(List.of(seen.self()))) {
            return adopt();
        }
        if (serving.size() == 1) {
            return Decision.stay(serving.getFirst() + " takes writes, and is to be adopted as master by its agent");
        }
        Optional<String> unfit = new Candidacy(seen, past, own).unfitness();
        if (unfit.isPresent()) {
            return Decision.stay(unfit.get());
        }
        if (Estate.of(seen) instanceof Estate.Unsettled(String reason)) {
            return Decision.stay("no server can be promoted: " + reason);
        }
        Ranking.Entry best = best().orElse(null);
        if (best == null) {
            return Decision.stay("automaster is off, and the document's master flag is on no server that is fit");
        }
        if (!best.name().equals(seen.self())) {
            return Decision.stay(best.name() + " is to be master: " + best.merit());
        }
        boolean gathered = seen.roster().members().stream().allMatch(member -> seen.hasAgent(member.name()));
        if (!gathered && !past.hasLasted(Recollection.Condition.REGISTERED, GATHERING)) {
            return Decision.stay("waiting a moment for the other agents");
        }
        String why = (record.reason().isEmpty() ? "" : ending(record) + "; ") + seen.self() + " was elected: "
                + best.merit();
        return new Decision(new Decision.Claim(record.claimedBy(seen.self(), why)), why);
    }

    private static String ending(Mandate record) {
        return record.phase() == Mandate.Phase.VACANT
                ? record.reason()
                : "the session of " + record.agent() + "'s agent ended";
    }

    /** Those that take writes and replicate from nowhere, narrowed by the flag if it is on one of them. */
    private List<String> serving() {
        List<Roster.Member> serving = seen.roster().members().stream()
                .filter(member -> seen.seen(member.name())
                        .filter(server ->
                                server.writable() && server.replication().reading() != Replication.Reading.RUNNING)
                        .isPresent())
                .toList();
        boolean flagged = serving.stream().anyMatch(Roster.Member::flagged);
        return serving.stream()
                .filter(member -> member.flagged() || !flagged)
                .map(Roster.Member::name)
                .toList();
    }

    private Decision adopt() {
        Optional<String> defect = Optional.of(own.defect()).filter(text -> !text.isEmpty());
        if (defect.isPresent() || seen.stopping()) {
            return Decision.stay(defect.orElse("its agent is stopping"));
        }
        if (!seen.roster().members().stream().allMatch(member -> seen.sights().containsKey(member.name()))) {
            return Decision.stay("looking at the other servers");
        }
        String why = seen.self() + " was adopted: it was the server that took writes";
        Mandate claimed = seen.record().claimedBy(seen.self(), why);
        return new Decision(new Decision.Claim(claimed.wonBy(master(), true, Map.of(), own.executed(), why)), why);
    }

    /** The agent holds the lock, and its server is not yet master. */
    Decision proceed() {
        Optional<String> unfit = new Candidacy(seen, past, own).unfitness();
        if (unfit.isPresent()) {
            return withdraw(unfit.get());
        }
        if (!report.readiness().isAtLeast(Readiness.CAUGHT_UP)
                && best().filter(Ranking.Entry::caughtUp).isPresent()) {
            return withdraw("another server is further on");
        }
        return switch (Estate.of(seen)) {
            case Estate.Unsettled(String reason) -> withdraw(reason);
            case Estate.Settled estate -> silence(estate).orElseGet(() -> inherit(estate));
        };
    }

    private Decision withdraw(String reason) {
        String why = seen.self() + " stood down: " + reason;
        return new Decision(new Decision.Release(seen.record().vacated(why)), why);
    }

    /** Once these are quiet, the former master can acknowledge nothing more, and what they hold is final. */
    private Optional<Decision> silence(Estate.Settled estate) {
        for (String name : estate.consulted()) {
            Sight.Seen server = seen.seen(name).orElseThrow();
            if (name.equals(seen.self()) || (server.quiet() && past.isAfterPromise(name, server))) {
                continue;
            }
            return Optional.of(
                    server.quiet() || seen.hasAgent(name)
                            ? Decision.stay("waiting until " + name + " takes and acknowledges no more writes")
                            : new Decision(new Decision.Fence(name), name + " has no agent to fence it"));
        }
        return Optional.empty();
    }

    private Decision inherit(Estate.Settled estate) {
        Replication channel = own.replication();
        if (own.writable() || (!own.drained() && !channel.applying())) {
            return new Decision(new Decision.Fence(seen.self()), "it must first apply what it has received");
        }
        if (!own.held().holds(estate.owed())) {
            Address source = estate.holder().address();
            String why = "it must first catch up from " + estate.holder().name();
            boolean attached = source.equals(channel.source()) && channel.byGtid();
            if (attached ? channel.reading() != Replication.Reading.STOPPED : !own.drained()) {
                return Decision.stay(why + (channel.readError().isEmpty() ? "" : ": " + channel.readError()));
            }
            return new Decision(
                    new Decision.Follow(source, !attached, own.semiSync().acknowledging()), why);
        }
        // Nothing more can come from a former master that is read-only, so a handover is spared this step.
        boolean sourceQuiet =
                estate.consulted().stream().anyMatch(name -> seen.record().isMaster(name) && !name.equals(seen.self()));
        if (!own.quiet() && !sourceQuiet) {
            return new Decision(new Decision.Fence(seen.self()), "it has received all that is owed");
        }
        if (!own.drained()) {
            return Decision.stay("it is applying what it has received");
        }
        return promote(estate);
    }

    private Decision promote(Estate.Settled estate) {
        Mandate record = seen.record();
        Map<String, Address> witnesses = seen.witnesses();
        if (record.isMaster(seen.self())) {
            // They may still be attached.
            record.replicas().forEach(witnesses::putIfAbsent);
        }
        Mandate won = record.wonBy(
                master(), witnesses.isEmpty(), witnesses, estate.owed().plus(own.executed()), record.reason());
        return new Decision(new Decision.Promote(won), record.reason());
    }

    private Mandate.Master master() {
        return new Mandate.Master(seen.self(), seen.address(), own.origin());
    }

    private Optional<Ranking.Entry> best() {
        Map<String, Report> reports = new HashMap<>(seen.reports());
        reports.put(seen.self(), report);
        return Ranking.best(seen, reports);
    }
}
