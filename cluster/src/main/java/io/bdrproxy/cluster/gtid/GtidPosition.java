package io.bdrproxy.cluster.gtid;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A place in a server's history: MySQL's set of GTIDs, or MariaDB's last GTID in each domain. It never changes, and the
 * empty one serves for both.
 */
public final class GtidPosition {
    public static final GtidPosition EMPTY = new GtidPosition(new TreeMap<>(), new TreeMap<>());

    private static final int UUID_LENGTH = 36;

    private final SortedMap<String, List<Range>> ranges;
    private final SortedMap<Long, Gtid.MariaDb> domains;

    private GtidPosition(SortedMap<String, List<Range>> ranges, SortedMap<Long, Gtid.MariaDb> domains) {
        this.ranges = ranges;
        this.domains = domains;
    }

    /** Reads either notation. Throws IllegalArgumentException, which names the fault. */
    public static GtidPosition parse(String text) {
        SortedMap<String, List<Range>> ranges = new TreeMap<>();
        SortedMap<Long, Gtid.MariaDb> domains = new TreeMap<>();
        for (String item : Notation.items(text)) {
            if (item.contains(":")) {
                parseSet(item, ranges);
                continue;
            }
            Gtid.MariaDb gtid = Gtid.MariaDb.parse(item);
            if (domains.put(gtid.domain(), gtid) != null) {
                throw new IllegalArgumentException(
                        "domain " + gtid.domain() + " stands twice: a position has only the last GTID of each");
            }
        }
        if (!ranges.isEmpty() && !domains.isEmpty()) {
            throw new IllegalArgumentException("the position mixes MySQL's GTIDs with MariaDB's");
        }
        ranges.replaceAll((origin, unsorted) -> Range.join(unsorted));
        return new GtidPosition(ranges, domains);
    }

    private static void parseSet(String set, Map<String, List<Range>> ranges) {
        String[] parts = set.split("\\s*:\\s*", -1);
        String uuid = Notation.origin(parts[0]);
        String origin = uuid;
        for (int i = 1; i < parts.length; i++) {
            if (i < parts.length - 1 && !parts[i].isEmpty() && !Character.isDigit(parts[i].charAt(0))) {
                origin = Notation.origin(uuid + ":" + parts[i++]);
            }
            ranges.computeIfAbsent(origin, absent -> new ArrayList<>()).add(Range.parse(parts[i]));
        }
    }

    /** How far the server's binlog has got. */
    public static GtidPosition logged(Connection server) throws SQLException {
        return read(server, isMariaDb(server) ? "gtid_binlog_pos" : "gtid_executed");
    }

    /** Those that the server lacks, for a message; empty if it holds them all. */
    public static String lackedBy(Connection server, GtidPosition wanted) throws SQLException {
        if (!isMariaDb(server) || wanted.domains.isEmpty()) {
            return wanted.without(logged(server)).toString();
        }
        return Queries.list(
                        server,
                        "SELECT @@global.gtid_binlog_state, @@global.gtid_slave_pos",
                        row -> MariaDbHistory.parse(row.getString(1), row.getString(2)))
                .getFirst()
                .lacks(wanted.domains.values());
    }

    private static GtidPosition read(Connection server, String variable) throws SQLException {
        return Queries.list(server, "SELECT @@global." + variable, row -> parse(row.getString(1)))
                .getFirst();
    }

    private static boolean isMariaDb(Connection server) throws SQLException {
        return Queries.version(server).mariaDb();
    }

    /** The position once this transaction has followed. */
    public GtidPosition with(Gtid gtid) {
        return switch (gtid) {
            case Gtid.MySql(String origin, long number) -> {
                List<Range> more = new ArrayList<>(ranges.getOrDefault(origin, List.of()));
                more.add(new Range(number, number));
                var next = new TreeMap<>(ranges);
                next.put(origin, Range.join(more));
                yield new GtidPosition(next, domains);
            }
            case Gtid.MariaDb last -> {
                var next = new TreeMap<>(domains);
                next.put(last.domain(), last);
                yield new GtidPosition(ranges, next);
            }
        };
    }

    /** On MariaDB this goes by numbers, so both must come from one history. */
    public boolean contains(Gtid gtid) {
        return switch (gtid) {
            case Gtid.MySql(String origin, long number) -> {
                for (Range range : ranges.getOrDefault(origin, List.of())) {
                    if (number <= range.last()) {
                        yield number >= range.first();
                    }
                }
                yield false;
            }
            case Gtid.MariaDb wanted -> {
                Gtid.MariaDb last = domains.get(wanted.domain());
                yield last != null && (last.equals(wanted) || Gtid.MariaDb.ORDER.compare(last, wanted) > 0);
            }
        };
    }

    public boolean containsAll(GtidPosition other) {
        return other.without(this).isEmpty();
    }

    /** What both hold. */
    public GtidPosition within(GtidPosition other) {
        SortedMap<Long, Gtid.MariaDb> lower = new TreeMap<>(domains);
        lower.keySet().retainAll(other.domains.keySet());
        lower.replaceAll((domain, last) ->
                BinaryOperator.minBy(Gtid.MariaDb.ORDER).apply(last, other.domains.getOrDefault(domain, last)));
        return new GtidPosition(without(without(other)).ranges, lower);
    }

    /** What the other lacks; on MariaDB, this one's last GTID in each domain in which the other is behind. */
    public GtidPosition without(GtidPosition other) {
        SortedMap<String, List<Range>> rest = new TreeMap<>(ranges);
        rest.replaceAll((origin, own) -> Range.subtract(own, other.ranges.getOrDefault(origin, List.of())));
        rest.values().removeIf(List::isEmpty);
        SortedMap<Long, Gtid.MariaDb> ahead = new TreeMap<>(domains);
        ahead.values().removeIf(other::contains);
        return new GtidPosition(rest, ahead);
    }

    public boolean isEmpty() {
        return ranges.isEmpty() && domains.isEmpty();
    }

    /** MySQL's GTIDs, by {@link Gtid.MySql#origin()}. */
    public SortedMap<String, List<Range>> ranges() {
        return Collections.unmodifiableSortedMap(ranges);
    }

    /** MariaDB's GTIDs, by domain. */
    public SortedMap<Long, Gtid.MariaDb> domains() {
        return Collections.unmodifiableSortedMap(domains);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GtidPosition that && ranges.equals(that.ranges) && domains.equals(that.domains);
    }

    @Override
    public int hashCode() {
        return Objects.hash(ranges, domains);
    }

    /** The server's notation, on one line. */
    @Override
    public String toString() {
        var text = new StringBuilder();
        String previous = "";
        for (var entry : ranges.entrySet()) {
            String origin = entry.getKey();
            if (origin.regionMatches(0, previous, 0, UUID_LENGTH)) {
                text.append(origin, UUID_LENGTH, origin.length());
            } else {
                text.append(text.isEmpty() ? "" : ",").append(origin);
            }
            entry.getValue().forEach(range -> text.append(':').append(range));
            previous = origin;
        }
        domains.values().forEach(last -> text.append(text.isEmpty() ? "" : ",").append(last));
        return text.toString();
    }
}
