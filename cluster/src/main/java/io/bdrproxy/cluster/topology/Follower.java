package io.bdrproxy.cluster.topology;

import static io.bdrproxy.cluster.topology.Tenure.NEVER;

import io.bdrproxy.cluster.dns.Answers;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.topology.Finding.Answered;
import io.bdrproxy.cluster.topology.Fitness.Choice;
import io.bdrproxy.cluster.topology.Handover.Comparison;
import io.bdrproxy.cluster.topology.Phase.Checking;
import io.bdrproxy.cluster.topology.Phase.Closing;
import io.bdrproxy.cluster.topology.Phase.Finishing;
import io.bdrproxy.cluster.topology.Phase.Leaving;
import io.bdrproxy.cluster.topology.Phase.Placed;
import io.bdrproxy.cluster.topology.Phase.Serving;
import io.bdrproxy.cluster.topology.Phase.Starting;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which server a name stands for: a pure function from a phase and an observation to the next phase. */
final class Follower {
    static final long FINISH_WAIT = Duration.ofSeconds(1).toNanos();
    static final long CLOSE_WAIT = Duration.ofSeconds(3).toNanos();

    /** For this long after a switch, a cache may still hand out the former address... */
    static final long ECHO_PERIOD = Duration.ofSeconds(60).toNanos();

    /** ...but not for longer than this without a break. */
    static final long LONGEST_ECHO = Duration.ofSeconds(5).toNanos();

    private static final int MOST_CANDIDATES = 8;

    private final Reasons reasons;
    private final String site;
    private final long hold;

    Follower(Reasons reasons, String site, Duration holdTimeout) {
        this.reasons = reasons;
        this.site = site;
        this.hold = holdTimeout.toNanos();
    }

    Phase next(Phase phase, Observation seen) {
        long now = seen.now();
        if (!(phase instanceof Placed placed)) {
            return start(seen);
        }
        Tenure tenure =
                placed.tenure().seeing(seen.findings().get(placed.tenure().server()), now);
        if (!hasLeft(tenure, seen)) {
            boolean lapsed = tenure.demoted() && now - tenure.demotedAt() >= hold;
            return new Serving(lapsed ? tenure.asReplica() : tenure, null);
        }
        return switch (placed) {
            case Serving serving -> new Finishing(tenure, now);
            case Finishing finishing ->
                seen.acknowledged() || now - finishing.leftAt() >= FINISH_WAIT
                        ? new Closing(tenure, finishing.leftAt(), now)
                        : new Finishing(tenure, finishing.leftAt());
            case Closing closing ->
                seen.acknowledged() || now - closing.since() >= CLOSE_WAIT
                        ? new Checking(tenure, closing.leftAt(), now, null, NEVER, reasons.checking())
                        : new Closing(tenure, closing.leftAt(), closing.since());
            case Checking checking -> check(checking, tenure, seen);
        };
    }

    /** The servers that the next decisions need findings on. An address that was named only once is left alone. */
    List<InetAddress> watched(Phase phase, Observation seen) {
        return phase instanceof Placed placed
                ? Stream.concat(Stream.of(placed.tenure().server()), rivals(placed.tenure(), seen).stream())
                        .toList()
                : few(seen.answers().addresses());
    }

    /** The first server cannot be told from a stranger: a new site has no {@code _bdr}, and a copy has another's. */
    private Phase start(Observation seen) {
        List<InetAddress> named = few(seen.answers().addresses());
        if (named.isEmpty()) {
            return new Starting(
                    seen.lookup() instanceof Lookup.Failed(String cause)
                            ? reasons.unresolved(cause)
                            : reasons.starting());
        }
        Choice choice = Fitness.choose(named, seen.findings(), site, null).orElse(null);
        if (choice == null) {
            return new Starting(reasons.starting());
        }
        return choice.fitness() == Fitness.SILENT
                ? new Starting(reasons.unfit(choice))
                : new Serving(Tenure.begin(null, choice.server(), choice.finding(), seen.now()), null);
    }

    private boolean hasLeft(Tenure tenure, Observation seen) {
        return switch (seen.standing(tenure)) {
            case NAMED, DOUBTFUL -> false;
            case LEFT -> !isEcho(tenure, seen);
            // Waiting for two answers in a row would only keep clients from the one server that takes writes.
            case FLAPPING ->
                !seen.writable(tenure.server())
                        && !(seen.findings().get(tenure.server()) instanceof Finding.Refused)
                        && successor(tenure, seen)
                                .filter(choice -> choice.fitness() == Fitness.MASTER)
                                .isPresent();
        };
    }

    /** Staying is safe, since a proxy that believes the answer cannot write to that server. */
    private static boolean isEcho(Tenure tenure, Observation seen) {
        InetAddress former = tenure.former();
        Answers answers = seen.answersDuring(tenure);
        return former != null
                && answers.addresses().contains(former)
                && rivals(tenure, seen).stream().noneMatch(seen::writable)
                && seen.writable(tenure.server())
                && seen.now() - tenure.takenAt() < ECHO_PERIOD
                && seen.now() - answers.absentSince(tenure.server()) < LONGEST_ECHO;
    }

    private static List<InetAddress> rivals(Tenure tenure, Observation seen) {
        return switch (seen.standing(tenure)) {
            case NAMED, DOUBTFUL -> List.of();
            case FLAPPING, LEFT -> few(seen.answersDuring(tenure).insteadOf(tenure.server()));
        };
    }

    static List<InetAddress> few(List<InetAddress> servers) {
        return servers.stream().limit(MOST_CANDIDATES).toList();
    }

    private Optional<Choice> successor(Tenure tenure, Observation seen) {
        return Fitness.choose(rivals(tenure, seen), seen.findings(), site, tenure.lastSeen());
    }

    private Phase check(Checking before, Tenure old, Observation seen) {
        long now = seen.now();
        Finding oldFinding = seen.findings().get(old.server());
        // Read once: others may go on writing there, and a replica never catches up with a moving mark.
        Position last =
                before.last() == null && oldFinding instanceof Answered answered && answered.askedAt() >= before.since()
                        ? answered.position()
                        : before.last();
        Choice choice = successor(old, seen).orElse(null);
        if (choice == null || !(choice.finding() instanceof Answered found) || !isFit(choice, before, now)) {
            String obstacle = choice == null ? reasons.checking() : reasons.unfit(choice);
            return new Checking(old, before.leftAt(), before.since(), last, NEVER, obstacle);
        }
        long fitAt = Math.min(before.fitAt(), now);
        boolean settled = last == null
                ? oldFinding instanceof Finding.Silent silent && silent.gaveUpAt() >= before.since()
                : last.lackedBy(found.position()).orElse("").isEmpty();
        // In time for the clients that have been held longest, unless that leaves a replica no time at all.
        long deadline = Math.max(before.pausedAt() + hold / 3 * 2, fitAt + hold / 5);
        if (!settled && now < deadline) {
            String obstacle = last == null ? reasons.checking() : reasons.lagging(choice.server(), old.server());
            return new Checking(old, before.leftAt(), before.since(), last, fitAt, obstacle);
        }
        return new Serving(
                Tenure.begin(old, choice.server(), found, now),
                handover(before, oldFinding, last, choice.server(), found.position(), now));
    }

    /** A replica that is not promoted in time is taken as it is, as a proxy that started now would take it. */
    private boolean isFit(Choice choice, Leaving leaving, long now) {
        return choice.fitness() == Fitness.MASTER
                || (choice.fitness() == Fitness.REPLICA
                        && (!leaving.tenure().master() || now - leaving.leftAt() >= hold));
    }

    private Handover handover(
            Leaving leaving,
            @Nullable Finding oldFinding,
            @Nullable Position last,
            InetAddress next,
            Position held,
            long now) {
        Tenure old = leaving.tenure();
        Position known = last == null && old.lastSeen() != null ? old.lastSeen().position() : last;
        Optional<String> lacked = known == null ? Optional.of("") : known.lackedBy(held);
        Comparison comparison = lacked.isEmpty()
                ? Comparison.NO_GTIDS
                : last == null ? Comparison.OLD_SERVER_NOT_ASKED : Comparison.MADE;
        return new Handover(
                reasons.address(old.server()),
                reasons.address(next),
                reasons.why(leaving, oldFinding),
                Duration.ofNanos(now - leaving.pausedAt()),
                comparison,
                lacked.orElse(""));
    }
}
