package io.bdrproxy.cluster.election;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.gtid.MariaDbHistory;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Transactions, by the server on which each began. MySQL lists them all. MariaDB records only the last from each server
 * in each domain, so there {@link #holds} means something only between servers that have no {@link #strays}.
 */
public record History(GtidPosition set, List<Gtid.MariaDb> streams) {
    public static final History EMPTY = new History(GtidPosition.EMPTY, List.of());

    private static final Comparator<Gtid.MariaDb> BY_STREAM =
            Comparator.comparingLong(Gtid.MariaDb::domain).thenComparingLong(Gtid.MariaDb::server);

    /** Reads either notation, in which a server or a domain may stand more than once. */
    public static History parse(String text) {
        return text.contains(":")
                ? new History(GtidPosition.parse(text), List.of())
                : ofStreams(MariaDbHistory.parse(text, "").logged().stream());
    }

    private static History ofStreams(Stream<Gtid.MariaDb> gtids) {
        SortedMap<Gtid.MariaDb, Gtid.MariaDb> last = new TreeMap<>(BY_STREAM);
        gtids.forEach(gtid -> last.merge(gtid, gtid, (one, other) -> reaches(one, other) ? one : other));
        return new History(GtidPosition.EMPTY, List.copyOf(last.values()));
    }

    private static boolean reaches(Gtid.MariaDb held, Gtid.MariaDb wanted) {
        return held.domain() == wanted.domain() && Long.compareUnsigned(held.sequence(), wanted.sequence()) >= 0;
    }

    public boolean isEmpty() {
        return set.isEmpty() && streams.isEmpty();
    }

    public History plus(History other) {
        if (set.isEmpty() && other.set.isEmpty()) {
            return ofStreams(Stream.concat(streams.stream(), other.streams.stream()));
        }
        if (set.containsAll(other.set)) {
            return this;
        }
        return other.set.containsAll(set) ? other : new History(GtidPosition.parse(set + "," + other.set), List.of());
    }

    public boolean holds(History wanted) {
        return wanted.without(this).isEmpty();
    }

    private boolean holds(Gtid.MariaDb wanted) {
        return streams.stream().anyMatch(held -> reaches(held, wanted));
    }

    /** Whether it holds this very transaction, and not another of the same number. */
    public boolean includes(Gtid gtid) {
        return gtid instanceof Gtid.MariaDb wanted ? explains(wanted, "") : set.contains(gtid);
    }

    /** Those that the other lacks. */
    public History without(History other) {
        return new History(
                set.without(other.set),
                streams.stream().filter(gtid -> !other.holds(gtid)).toList());
    }

    /** Those that began on the server with this UUID or server id. */
    public History from(String origin) {
        return new History(
                setFrom(set, origin),
                streams.stream().filter(gtid -> isFrom(gtid, origin)).toList());
    }

    private static GtidPosition setFrom(GtidPosition set, String origin) {
        if (set.ranges().keySet().stream().allMatch(origin::equals)) {
            return set;
        }
        return GtidPosition.parse(Stream.of(set.toString().split(",", -1))
                .filter(part -> part.startsWith(origin + ":"))
                .collect(joining(",")));
    }

    /**
     * Those of a server's that are no part of the site's history.
     *
     * @param master the origin of what the site's history gains after {@code known}
     * @param own that of the server itself
     */
    public History strays(History known, String master, String own) {
        GtidPosition unknown = set.without(known.set);
        return new History(
                unknown.without(setFrom(unknown, master)),
                streams.stream()
                        .filter(gtid -> !isFrom(gtid, master) && !known.explains(gtid, own))
                        .toList());
    }

    /** A server that was filled from a dump has no record of earlier masters, whose numbers are all lower. */
    private boolean explains(Gtid.MariaDb gtid, String own) {
        return streams.stream()
                .filter(held -> held.domain() == gtid.domain() && held.server() == gtid.server())
                .findFirst()
                .map(held -> reaches(held, gtid))
                .orElseGet(() -> !isFrom(gtid, own) && holds(gtid));
    }

    private static boolean isFrom(Gtid.MariaDb gtid, String origin) {
        return Long.toString(gtid.server()).equals(origin);
    }

    @Override
    public String toString() {
        return set + streams.stream().map(Gtid.MariaDb::toString).collect(joining(","));
    }
}
