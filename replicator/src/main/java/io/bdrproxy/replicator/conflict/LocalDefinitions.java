package io.bdrproxy.replicator.conflict;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.OpenStamp;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The DDL in the target's own log since its anchor. */
final class LocalDefinitions {
    /** With no link back, nothing says when the source no longer needs DDL that was run here by hand. */
    private static final Duration ONE_WAY_WAIT = Duration.ofDays(1);

    private record Seen(Gtid gtid, long committedMicros, Content.Definition definition) {}

    private final String site;
    private final List<Seen> all = new ArrayList<>();

    LocalDefinitions(String site) {
        this.site = site;
    }

    void add(Step step, Content.Definition definition) {
        all.add(new Seen(step.gtid(), step.committedMicros(), definition));
    }

    void forgetUpTo(GtidPosition anchor) {
        all.removeIf(seen -> anchor.contains(seen.gtid()));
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
    OptionalLong twinOf(Logged remote, List<Long> matched) {
        return unmatched(matched)
                .map(Seen::definition)
                .filter(definition -> definition.logged().digest().equals(remote.digest()))
                .mapToLong(definition -> definition.version().clock())
                .findFirst();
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
