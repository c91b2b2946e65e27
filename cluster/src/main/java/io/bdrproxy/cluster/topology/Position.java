package io.bdrproxy.cluster.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The transactions that a server holds, by their GTIDs. */
sealed interface Position {
    /** Those that the other server lacks, in the servers' own notation; empty if the two cannot be compared. */
    Optional<String> lackedBy(Position other);

    /** The server keeps no GTIDs. */
    record Unknown() implements Position {
        @Override
        public Optional<String> lackedBy(Position other) {
            return Optional.empty();
        }
    }

    /** The ranges are in rising order, by the UUID of their origin, with its tag if it has one */
    record MySql(Map<String, List<Range>> ranges) implements Position {
        record Range(long first, long last) {
            @Override
            public String toString() {
                return first == last ? Long.toString(first) : first + "-" + last;
            }
        }

        /** Reads {@code gtid_executed}. */
        static MySql parse(String executed) {
            Map<String, List<Range>> ranges = new TreeMap<>();
            for (String set : items(executed.toLowerCase(Locale.ROOT))) {
                String[] parts = set.split(":", -1);
                String origin = parts[0];
                for (int i = 1; i < parts.length; i++) {
                    if (!Character.isDigit(parts[i].charAt(0))) {
                        origin = parts[0] + ":" + parts[i];
                        continue;
                    }
                    String[] ends = parts[i].split("-", -1);
                    ranges.computeIfAbsent(origin, absent -> new ArrayList<>())
                            .add(new Range(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
                }
            }
            return new MySql(ranges);
        }

        @Override
        public Optional<String> lackedBy(Position other) {
            if (!(other instanceof MySql(Map<String, List<Range>> held))) {
                return Optional.empty();
            }
            List<String> lacked = new ArrayList<>();
            ranges.forEach((origin, wanted) -> {
                List<Range> rest = subtract(wanted, held.getOrDefault(origin, List.of()));
                if (!rest.isEmpty()) {
                    lacked.add(rest.stream().map(Range::toString).collect(Collectors.joining(":", origin + ":", "")));
                }
            });
            return Optional.of(String.join(",", lacked));
        }

        private static List<Range> subtract(List<Range> wanted, List<Range> held) {
            List<Range> rest = new ArrayList<>();
            int next = 0;
            for (Range range : wanted) {
                long from = range.first();
                while (from <= range.last()) {
                    if (next == held.size() || held.get(next).first() > range.last()) {
                        rest.add(new Range(from, range.last()));
                        break;
                    }
                    Range cover = held.get(next);
                    if (cover.last() < from) {
                        next++;
                        continue;
                    }
                    if (cover.first() > from) {
                        rest.add(new Range(from, cover.first() - 1));
                    }
                    from = cover.last() + 1;
                }
            }
            return rest;
        }
    }

    /**
     * MariaDB records only where each stream has got to.
     *
     * @param logged the last transaction in its binlog from each server, in each domain
     * @param applied the last that it replicated, in each domain
     */
    record MariaDb(List<Gtid> logged, List<Gtid> applied) implements Position {
        record Gtid(long domain, long server, long sequence) {
            static final Comparator<Gtid> ORDER = Comparator.comparing(Gtid::sequence, Long::compareUnsigned);

            static Gtid parse(String text) {
                String[] parts = text.split("-", -1);
                return new Gtid(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseUnsignedLong(parts[2]));
            }

            @Override
            public String toString() {
                return domain + "-" + server + "-" + Long.toUnsignedString(sequence);
            }
        }

        /** Reads {@code gtid_binlog_state} and {@code gtid_slave_pos}. */
        static MariaDb parse(String logged, String applied) {
            return new MariaDb(
                    items(logged).stream().map(Gtid::parse).toList(),
                    items(applied).stream().map(Gtid::parse).toList());
        }

        /** A domain is one ordered stream, so its last transaction stands for them all. */
        @Override
        public Optional<String> lackedBy(Position other) {
            if (!(other instanceof MariaDb holder)) {
                return Optional.empty();
            }
            Map<Long, Gtid> last = new HashMap<>();
            all().forEach(gtid -> last.merge(
                    gtid.domain(), gtid, (one, another) -> Collections.max(List.of(one, another), Gtid.ORDER)));
            return Optional.of(last.values().stream()
                    .filter(gtid -> !holder.holds(gtid))
                    .sorted(Comparator.comparingLong(Gtid::domain))
                    .map(gtid -> holder.lastFromOriginOf(gtid)
                                    .map(held -> "after " + held + " ")
                                    .orElse("") + "up to " + gtid)
                    .collect(Collectors.joining(", ")));
        }

        /** A higher number alone proves nothing: a replica that was promoted too early counts on from where it was. */
        private boolean holds(Gtid wanted) {
            return lastFromOriginOf(wanted)
                            .filter(held -> Gtid.ORDER.compare(held, wanted) >= 0)
                            .isPresent()
                    || applied.stream()
                            .anyMatch(held -> held.domain() == wanted.domain() && Gtid.ORDER.compare(held, wanted) > 0);
        }

        private Optional<Gtid> lastFromOriginOf(Gtid wanted) {
            return all().filter(held -> held.domain() == wanted.domain() && held.server() == wanted.server())
                    .max(Gtid.ORDER);
        }

        private Stream<Gtid> all() {
            return Stream.concat(logged.stream(), applied.stream());
        }
    }

    private static List<String> items(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
