package io.bdrproxy.replicator.conflict;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.OpenStamp;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.value.Layout;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The DDL in the target's own log since its anchor. */
final class LocalDefinitions {
    /** With no link back, nothing says when the source no longer needs DDL that was run here by hand. */
    private static final Duration ONE_WAY_WAIT = Duration.ofDays(1);

    /** @param arrivals how many of the source's transactions had been read before it */
    private record Seen(Gtid gtid, long committedMicros, long arrivals, Content.Definition definition) {}

    private final String site;
    private final List<Seen> all = new ArrayList<>();
    private final Map<String, Long> lastArrival = new HashMap<>();
    private long arrivals;

    LocalDefinitions(String site) {
        this.site = site;
    }

    void add(Step step, Content.Definition definition) {
        all.add(new Seen(step.gtid(), step.committedMicros(), arrivals, definition));
    }

    /** The link has written the source's rows into these tables. */
    void arrived(List<ObjectName> tables) {
        if (!all.isEmpty()) {
            arrivals++;
            for (ObjectName table : tables) {
                lastArrival.put(key(table), arrivals);
                lastArrival.put(key(new ObjectName(table.schema(), "")), arrivals);
            }
        }
    }

    void forgetUpTo(GtidPosition anchor) {
        all.removeIf(seen -> anchor.contains(seen.gtid()));
        if (all.isEmpty()) {
            lastArrival.clear();
        }
    }

    boolean ranUnder(long stampId) {
        return all.stream()
                .map(seen -> seen.definition().stamp())
                .anyMatch(stamp -> stamp != null && stamp.id() == stampId);
    }

    /** The newest first. */
    List<Content.Definition> newest() {
        return all.reversed().stream().map(Seen::definition).toList();
    }

    /** The clock of the first statement like this one that was run here by hand, and stands for no other yet. */
    OptionalLong twinOf(Content.Definition remote, List<Long> matched) {
        return alike(remote, matched)
                .filter(seen -> difference(seen, remote).isEmpty())
                .mapToLong(seen -> seen.definition().version().clock())
                .findFirst();
    }

    /** Why a run of the same statement here has left other rows than it did at the source. */
    Optional<String> differenceFrom(Content.Definition remote, List<Long> matched) {
        return alike(remote, matched)
                .flatMap(seen -> difference(seen, remote).stream())
                .findFirst();
    }

    private Stream<Seen> alike(Content.Definition remote, List<Long> matched) {
        String digest = remote.logged().digest();
        return unmatched(matched)
                .filter(seen -> seen.definition().logged().digest().equals(digest));
    }

    private Optional<String> difference(Seen own, Content.Definition remote) {
        if ((own.definition().rows() == null) != (remote.rows() == null)) {
            return Optional.of("only one of the two filled the table from a query");
        }
        return remote.logged().orderSensitive().stream()
                .filter(object -> lastArrival.getOrDefault(key(object), 0L) > own.arrivals())
                .map(object -> "rows of " + (object.name().isEmpty() ? object.schema() : object)
                        + " that the source wrote before the statement arrived here afterwards")
                .findFirst();
    }

    /** A database has the empty name. */
    private static String key(ObjectName object) {
        return Layout.folded(object.quoted());
    }

    /** The clock of the oldest statement whose twin may still come over a one-way link. */
    long oldestAwaited(List<Long> matched, Instant now) {
        long since = ChronoUnit.MICROS.between(Instant.EPOCH, now.minus(ONE_WAY_WAIT));
        return unmatched(matched)
                .filter(seen -> seen.committedMicros() > since)
                .mapToLong(seen -> seen.definition().version().clock())
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    private Stream<Seen> unmatched(List<Long> matched) {
        return all.stream().filter(seen -> {
            Version version = seen.definition().version();
            return version.site().equals(site) && isHeldBack(seen.definition()) && !matched.contains(version.clock());
        });
    }

    /** Whether the other sites must run it by hand. A primary's stamp for a CALL does not ship all that the routine built. */
    private static boolean isHeldBack(Content.Definition definition) {
        OpenStamp stamp = definition.stamp();
        return stamp == null
                || !stamp.isShipped()
                || definition.statement().errorCode() != 0
                || (stamp.isIndirect(definition.statement())
                        && !definition.logged().looksReplicable());
    }
}
