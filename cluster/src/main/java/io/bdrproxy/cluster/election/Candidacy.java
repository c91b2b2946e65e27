package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.election.Report.Readiness;
import java.time.Duration;
import java.util.Optional;

/**
 * Whether the agent's own server could be master.
 *
 * @param exclusion why the server must not replicate from the site, nor be its master
 */
record Candidacy(Observation seen, Recollection past, Sight.Seen own, Optional<String> exclusion) {
    private static final Duration CAUGHT_UP = Duration.ofSeconds(3);
    /** A handover's pause lasts until the successor has applied the rest. */
    private static final Duration CLOSE_BEHIND = Duration.ofMillis(300);

    Candidacy(Observation seen, Recollection past, Sight.Seen own) {
        this(seen, past, own, exclusion(seen, own));
    }

    private static Optional<String> exclusion(Observation seen, Sight.Seen own) {
        if (!own.defect().isEmpty()) {
            return Optional.of(own.defect());
        }
        Line line = Line.of(seen).orElse(null);
        if (line == null) {
            return Optional.empty();
        }
        Mandate.Master master = seen.record().master();
        if (master != null
                && !master.name().equals(seen.self())
                && master.origin().equals(own.origin())) {
            return Optional.of("it has the same server id or UUID as " + master.name() + "; give it its own");
        }
        History strays = line.strays(own, seen.followsMaster(own));
        if (!strays.isEmpty()) {
            return Optional.of(
                    "it has transactions that the master lacks (" + strays + "); rebuild it from the master");
        }
        // A replica has a master's waiting commits before the master shows them.
        History lost = own.writable() ? History.EMPTY : line.lostBy(own, seen);
        return lost.isEmpty()
                ? Optional.empty()
                : Optional.of("it has lost transactions that it wrote as master (" + lost
                        + "); rebuild it from another server");
    }

    /** Why it cannot be master, however well it keeps up. */
    Optional<String> unfitness() {
        if (seen.stopping()) {
            return Optional.of("its agent is stopping");
        }
        if (seen.roster().find(seen.self()).isEmpty()) {
            return Optional.of("the document does not list it");
        }
        if (own.replication().delayed()) {
            return Optional.of("it is a delayed replica");
        }
        String error = own.replication().applyError();
        return exclusion().or(() -> error.isEmpty() ? Optional.empty() : Optional.of("it cannot apply: " + error));
    }

    boolean mayWitness() {
        return exclusion().isEmpty()
                && !own.replication().delayed()
                && seen.roster().find(seen.self()).isPresent();
    }

    Readiness readiness() {
        if (unfitness().isPresent()) {
            return Readiness.UNFIT;
        }
        // A master's death breaks the channel before it shows in the last look at that master.
        if (!lagsLessThan(CAUGHT_UP) || past.hasLasted(Recollection.Condition.DETACHED, CAUGHT_UP)) {
            return Readiness.BEHIND;
        }
        Duration delay = seen.automatic() ? member().delay() : Duration.ZERO;
        return past.hasLasted(Recollection.Condition.CONTENDING, delay) && lagsLessThan(CLOSE_BEHIND)
                ? Readiness.DUE
                : Readiness.CAUGHT_UP;
    }

    /** Whether it should take over from the live master, once its delay is over. A restart, however brief, ends this. */
    boolean contends() {
        return hasLiveMaster()
                && unfitness().isEmpty()
                && keepsUp()
                && own.semiSync().acknowledging()
                && lagsLessThan(CAUGHT_UP)
                && Ranking.outranksMaster(member(), seen.automatic(), seen);
    }

    boolean isDetached() {
        return hasLiveMaster() && !keepsUp();
    }

    private boolean hasLiveMaster() {
        return seen.lock() == Observation.Lock.ANOTHERS
                && seen.record().phase() == Mandate.Phase.ACTIVE
                && seen.masterSeen().isPresent();
    }

    private boolean keepsUp() {
        return seen.followsMaster(own)
                && own.replication().reading() == Replication.Reading.RUNNING
                && own.replication().applying();
    }

    private boolean lagsLessThan(Duration limit) {
        return past.lag().filter(lag -> lag.compareTo(limit) < 0).isPresent();
    }

    private Roster.Member member() {
        return seen.roster().find(seen.self()).orElseThrow();
    }
}
