package io.bdrproxy.cluster.election;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How long things have been as they are: what an agent carries from one observation to the next. */
public final class Recollection {
    private static final int MOST_MARKS = 600;
    private static final Duration RECENT = Duration.ofSeconds(1);

    /** The conditions that are timed. */
    enum Condition {
        REGISTERED,
        MANDATE_UNCHANGED,
        /** The server outranks the master, and is fit to take over. */
        CONTENDING,
        /** The master seems well, and the server does not replicate from it. */
        DETACHED,
        /** The server does not acknowledge, as after a restart. */
        MUTE,
        SEMI_SYNC_ON,
        /** No replica is acknowledging. */
        STALLED
    }

    private record Mark(long time, History position) {}

    private final Map<Condition, Long> since = new EnumMap<>(Condition.class);
    private final Map<String, Long> unseenSince = new HashMap<>();
    private final Map<String, Long> promisedAt = new HashMap<>();
    /** Places that the site has reached and the server has not. */
    private final Deque<Mark> ahead = new ArrayDeque<>();

    private final Deque<Mark> own = new ArrayDeque<>();
    private Mandate mandate = Mandate.NONE;
    private boolean lagKnown;
    private boolean masterAnswered;
    private long acknowledged;
    private long now;

    /** Takes each observation, in order, before it is decided on. */
    public void note(Observation seen) {
        now = seen.now();
        Mandate record = seen.record();
        if (!record.equals(mandate)) {
            since.remove(Condition.MANDATE_UNCHANGED);
        }
        if (record.term() != mandate.term()) {
            promisedAt.clear();
        }
        mandate = record;
        time(Condition.MANDATE_UNCHANGED, true);
        time(Condition.REGISTERED, seen.hasAgent(seen.self()));
        noteServers(seen);
        Sight.Seen server = seen.seen(seen.self()).orElse(null);
        noteSemiSync(server == null ? SemiSync.NONE : server.semiSync());
        noteLag(server, seen);
        Candidacy candidacy = server == null ? null : new Candidacy(seen, this, server);
        time(Condition.CONTENDING, candidacy != null && candidacy.contends());
        time(Condition.DETACHED, candidacy != null && candidacy.isDetached());
        time(Condition.MUTE, server != null && !server.semiSync().acknowledging());
    }

    private void noteServers(Observation seen) {
        unseenSince.keySet().retainAll(seen.sights().keySet());
        seen.sights().forEach((name, sight) -> {
            if (sight instanceof Sight.Seen) {
                unseenSince.remove(name);
            } else {
                unseenSince.putIfAbsent(name, now);
            }
            Report report = seen.reports().get(name);
            if (report == null || report.term() == mandate.term()) {
                promisedAt.putIfAbsent(name, now);
            } else {
                promisedAt.remove(name);
            }
        });
    }

    private void noteSemiSync(SemiSync semiSync) {
        time(Condition.SEMI_SYNC_ON, semiSync.waiting());
        boolean stuck = semiSync.blocked() > 0 && semiSync.acknowledged() == acknowledged;
        time(Condition.STALLED, semiSync.enabled() && (semiSync.replicas() == 0 || stuck));
        acknowledged = semiSync.acknowledged();
    }

    /** Lag goes by positions, since the server's own figure is 0 or missing just when it matters. */
    private void noteLag(Sight.@Nullable Seen server, Observation seen) {
        if (server == null) {
            lagKnown = false;
            ahead.clear();
            own.clear();
            return;
        }
        History reached = Line.of(seen).map(line -> line.reached(seen)).orElse(History.EMPTY);
        // A master that returns may show transactions of any age.
        boolean answers = seen.masterSeen().isPresent();
        lagKnown &= masterAnswered || !answers;
        masterAnswered = answers;
        // What a lost master alone held is never reached.
        while (!ahead.isEmpty() && !reached.holds(ahead.getLast().position())) {
            ahead.removeLast();
        }
        if (ahead.isEmpty() || !ahead.getLast().position().equals(reached)) {
            ahead.add(new Mark(
                    ahead.size() < MOST_MARKS ? now : ahead.removeLast().time(), reached));
        }

        while (!ahead.isEmpty() && server.executed().holds(ahead.getFirst().position())) {
            ahead.removeFirst();
            lagKnown = true;
        }
        own.add(new Mark(now, server.executed()));
        while (now - own.getFirst().time() > 2 * RECENT.toNanos()) {
            own.removeFirst();
        }
    }

    private void time(Condition condition, boolean holds) {
        if (holds) {
            since.putIfAbsent(condition, now);
        } else {
            since.remove(condition);
        }
    }

    boolean hasLasted(Condition condition, Duration time) {
        return reached(since.get(condition), time);
    }

    boolean unseenFor(String server, Duration time) {
        return reached(unseenSince.get(server), time);
    }

    private boolean reached(@Nullable Long start, Duration time) {
        return start != null && now - start >= time.toNanos();
    }

    /** Whether the look began while this condition held. */
    boolean isDuring(Condition condition, Sight sight) {
        return beganAfter(sight, since.get(condition));
    }

    /** Whether the look began once the server's agent had seen this term, or had gone. */
    boolean isAfterPromise(String server, Sight sight) {
        return beganAfter(sight, promisedAt.get(server));
    }

    private static boolean beganAfter(Sight sight, @Nullable Long time) {
        return time != null && sight.askedAt() - time >= 0;
    }

    Optional<Duration> lag() {
        return lagKnown
                ? Optional.of(Duration.ofNanos(
                        ahead.isEmpty() ? 0 : now - ahead.getFirst().time()))
                : Optional.empty();
    }

    /** What the agent's server held a second or two ago. */
    History heldEarlier() {
        return own.isEmpty() ? History.EMPTY : own.getFirst().position();
    }
}
