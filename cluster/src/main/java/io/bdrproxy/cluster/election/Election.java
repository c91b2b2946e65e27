package io.bdrproxy.cluster.election;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.election.Observation.Contact;
import io.bdrproxy.cluster.election.Observation.Lock;
import io.bdrproxy.cluster.election.Report.Readiness;
import io.bdrproxy.cluster.election.Report.State;
import java.time.Duration;
import java.util.function.Function;

/**
 * From what an agent sees, to what it does and says.
 *
 * <p>No timer guards a write. A server is promoted only once the former master is read-only, or every replica that could
 * acknowledge its commits has been cut off from it; and only with all that those servers hold. The lease merely ends a
 * cut-off master's waiting commits, and keeps clients from it.
 */
public record Election(Decision decision, Report report) {
    /** The recollection must have noted this observation. */
    public static Election of(Observation seen, Recollection past) {
        return switch (requireNonNull(seen.sights().get(seen.self()))) {
            case Sight.Unseen unseen -> down(seen, past, unseen);
            case Sight.Seen own -> up(seen, past, own);
        };
    }

    private static Election down(Observation seen, Recollection past, Sight.Unseen own) {
        String why = seen.self() + " does not answer: " + own.cause();
        boolean gone = own.refused() || past.unseenFor(seen.self(), seen.lease());
        boolean releases = seen.lock() == Lock.OURS && seen.contact() == Contact.CURRENT && (gone || seen.stopping());
        Report last = seen.reports().get(seen.self());
        boolean witness = !gone
                && (last != null ? last.witness() : seen.record().replicas().containsKey(seen.self()));
        return new Election(
                releases ? new Decision(new Decision.Release(seen.record().vacated(why)), why) : Decision.stay(why),
                new Report(
                        seen.record().term(),
                        seen.automatic(),
                        State.DOWN,
                        witness,
                        false,
                        Readiness.UNFIT,
                        null,
                        why));
    }

    private static Election up(Observation seen, Recollection past, Sight.Seen own) {
        var candidacy = new Candidacy(seen, past, own);
        boolean reigning = seen.lock() != Lock.FREE && seen.record().phase() == Mandate.Phase.ACTIVE;
        // Others defer to a heavier server, so it must say when it cannot see what it would have to.
        Readiness readiness =
                !reigning && Estate.of(seen) instanceof Estate.Unsettled ? Readiness.UNFIT : candidacy.readiness();
        boolean reading = own.replication().reading() != Replication.Reading.STOPPED;
        boolean acknowledging = reading && own.semiSync().acknowledging();
        State state = own.writable() && seen.record().isMaster(seen.self())
                ? State.MASTER
                : candidacy.exclusion().isPresent()
                        ? State.KEPT_OUT
                        : reigning && reading && seen.followsMaster(own) ? State.REPLICA : State.WAITING;
        Function<String, Report> report = detail -> new Report(
                seen.record().term(),
                seen.automatic(),
                state,
                candidacy.mayWitness() || acknowledging,
                acknowledging,
                readiness,
                past.lag().map(Duration::toSeconds).orElse(null),
                detail);
        Decision decision = decide(seen, past, own, report.apply(""));
        return new Election(decision, report.apply(decision.reason()));
    }

    private static Decision decide(Observation seen, Recollection past, Sight.Seen own, Report report) {
        if (seen.contact() != Contact.CURRENT) {
            return withoutConsul(seen, own);
        }
        Mandate record = seen.record();
        if (seen.lock() == Lock.OURS) {
            return switch (record.phase()) {
                case ELECTING -> new Succession(seen, past, own, report).proceed();
                case ACTIVE -> new Reign(seen, past, own).rule();
                case LEAVING, VACANT -> new Reign(seen, past, own).leave();
            };
        }
        Mandate.Master master = record.master();
        if (own.writable() && (master != null || seen.lock() != Lock.FREE)) {
            return fence(seen, "it takes writes, and its agent does not hold the site's lock");
        }
        if (seen.lock() == Lock.FREE) {
            return new Succession(seen, past, own, report).stand();
        }
        if (record.phase() == Mandate.Phase.ELECTING || master == null) {
            String why = record.agent() + " is becoming master";
            boolean applies = own.drained() || own.replication().applying() || report.state() == State.KEPT_OUT;
            return own.quiet() && applies ? Decision.stay(why) : fence(seen, why);
        }
        return record.phase() == Mandate.Phase.ACTIVE && !master.name().equals(seen.self())
                ? new Following(seen, past, own, master).decide()
                : Decision.stay(master.name() + " is making way");
    }

    private static Decision withoutConsul(Observation seen, Sight.Seen own) {
        if (seen.contact() == Contact.PENDING) {
            return Decision.stay("waiting for Consul");
        }
        String why = "its agent has not reached Consul for " + seen.lease().toSeconds() + " s";
        boolean neverElected = seen.mandate() != null && seen.record().master() == null;
        // The master drops a replica that has vanished, which must then not come back by itself and acknowledge.
        boolean adrift =
                !own.quiet() && seen.mandate() != null && seen.masterSeen().isEmpty();
        return !neverElected && (own.writable() || adrift) ? fence(seen, why) : Decision.stay(why);
    }

    private static Decision fence(Observation seen, String why) {
        return new Decision(new Decision.Fence(seen.self()), why);
    }
}
