package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.replicator.Stop;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides about one row, over several looks. A difference must be seen twice, with no write that explains it. */
final class Inquiry {
    /**
     * @param marks the writes that the look depended on
     * @param cascades for each link, a delete that it must pass before the readings count
     */
    private record Sighting(List<Reading> readings, List<String> marks, Map<String, Gtid> cascades) {}

    private static final Verdict ONCE = new Verdict.Open("it changed at each look, with no write in a binlog", false);

    private final Shape shape;
    private final Suspect row;
    /** By site, a write made since the inquiry began. */
    private final Map<String, Gtid> probes = new HashMap<>();

    private final Map<Party, Reading> earliest = new HashMap<>();
    private final Set<Party> changed = new HashSet<>();
    private @Nullable Sighting previous;

    Inquiry(Shape shape, Suspect row) {
        this.shape = shape;
        this.row = row;
    }

    static boolean agree(Shape shape, Map<Party, Reading> readings) {
        Reading first = readings.values().iterator().next();
        return readings.values().stream().allMatch(reading -> reading.same(first, shape));
    }

    Suspect row() {
        return row;
    }

    void forgetProbes() {
        probes.clear();
    }

    Verdict look(Map<Party, Reading> readings, Flights flights) throws SQLException, Stop {
        List<Flights.Flight> pending = flights.all().stream()
                .filter(flight -> flight.pending(row.key()) != null)
                .toList();
        boolean agree = agree(shape, readings);
        List<Verdict.Block> blocks = new ArrayList<>();
        // Rows that agree still block a link that has yet to bring the change that made them so.
        for (Flights.Flight flight : agree && shape.model().isCascadedInto() ? List.<Flights.Flight>of() : pending) {
            block(flight, pending, readings, flights).ifPresent(blocks::add);
        }
        if (!blocks.isEmpty()) {
            return blocked(readings, blocks, pending);
        }
        readings.forEach((site, reading) -> {
            if (!reading.same(earliest.computeIfAbsent(site, first -> reading), shape)) {
                changed.add(site);
            }
        });
        if (agree || (!pending.isEmpty() && wasCarried(flights))) {
            return new Verdict.Equal();
        }
        if (!flights.blindness().isEmpty()) {
            return new Verdict.Open(flights.blindness(), false);
        }
        for (Flights.Flight flight : pending) {
            if (writes(flight).fresh()) {
                probes.putIfAbsent(flight.lane().origin(), writes(flight).last());
            }
        }
        List<Lane> busy = flights.all().stream()
                .filter(flight -> pending.contains(flight)
                        || !flight.lane().hasPassed(flight.trail().lastObscure()))
                .map(Flights.Flight::lane)
                .toList();
        return busy.isEmpty() ? quiet(readings, flights) : awaiting(busy);
    }

    private Trail.Writes writes(Flights.Flight flight) {
        return requireNonNull(flight.pending(row.key()));
    }

    private static Verdict awaiting(List<Lane> lanes) {
        Lane worst = lanes.stream().filter(Lane::isHeld).findFirst().orElse(lanes.getFirst());
        return new Verdict.Open("changes are on their way, and " + worst.delay(), worst.isHeld());
    }

    /**
     * A link applies a write only to the row that its source had, or puts a whole row in place of a conflicting one. So
     * a row that is never at rest is equal once a new write to it has reached every site. The row must have been seen to change there, since
     * another site's link may leave the table out.
     */
    private boolean wasCarried(Flights flights) {
        if (!shape.isKeyed()
                || changed.size() < shape.sites().size()
                || flights.all().stream()
                        .anyMatch(flight -> flight.lane().isHeld() && flight.pending(row.key()) != null)) {
            return false;
        }
        return !probes.isEmpty()
                && probes.entrySet().stream()
                        .allMatch(probe -> shape.sites().stream()
                                .allMatch(site -> site.site().equals(probe.getKey())
                                        || flights.all().stream()
                                                .map(Flights.Flight::lane)
                                                .anyMatch(lane -> lane.target().equals(site)
                                                        && lane.origin().equals(probe.getKey())
                                                        && lane.hasPassed(probe.getValue()))));
    }

    private Verdict quiet(Map<Party, Reading> readings, Flights flights) {
        List<String> marks = new ArrayList<>();
        Map<String, Gtid> cascades = new HashMap<>();
        for (Flights.Flight flight : flights.all()) {
            Trail.Writes writes = flight.trail().writes(row.key());
            Gtid cascade = flight.trail().lastCascade();
            marks.add((writes == null ? null : writes.last()) + " "
                    + flight.trail().lastObscure());
            if (cascade != null) {
                cascades.put(flight.lane().name(), cascade);
            }
        }
        Sighting first = repeats(new Sighting(List.copyOf(readings.values()), marks, cascades));
        if (first == null) {
            return ONCE;
        }
        List<Lane> busy = flights.all().stream()
                .map(Flights.Flight::lane)
                .filter(lane -> !lane.hasPassed(first.cascades().get(lane.name())))
                .toList();
        return busy.isEmpty() ? new Verdict.Different(row, readings, List.of(), 0) : awaiting(busy);
    }

    /** The earlier sighting that this one repeats, if any. */
    private @Nullable Sighting repeats(Sighting now) {
        Sighting old = previous;
        if (old != null
                && old.marks().equals(now.marks())
                && IntStream.range(0, now.readings().size())
                        .allMatch(i -> old.readings().get(i).same(now.readings().get(i), shape))) {
            return old;
        }
        previous = now;
        return null;
    }

    private Verdict blocked(Map<Party, Reading> readings, List<Verdict.Block> blocks, List<Flights.Flight> pending) {
        var sighting = new Sighting(
                blocks.stream()
                        .map(block -> requireNonNull(readings.get(block.lane().target())))
                        .toList(),
                blocks.stream()
                        .map(block -> block.lane().name() + " "
                                + (shape.isKeyed()
                                        ? block.writes().first().gtid()
                                        : block.writes().last() + " "
                                                + block.expected().copies()))
                        .toList(),
                Map.of());
        return repeats(sighting) == null
                ? ONCE
                : new Verdict.Different(
                        row,
                        readings,
                        blocks,
                        pending.stream()
                                .map(flight -> flight.lane().origin())
                                .distinct()
                                .count());
    }

    /** A link that stands still cannot be waited for, but its source's log says what it will look for. */
    private Optional<Verdict.Block> block(
            Flights.Flight flight, List<Flights.Flight> pending, Map<Party, Reading> readings, Flights flights)
            throws SQLException, Stop {
        Lane lane = flight.lane();
        Trail.Writes writes = writes(flight);
        Trail.First first = writes.first();
        boolean obscured = flights.all().stream()
                .filter(other -> !shape.isKeyed() || !other.lane().origin().equals(lane.origin()))
                .anyMatch(other -> !other.lane().hasPassed(other.trail().lastObscure())
                        || !other.lane().hasPassed(other.trail().lastCascade()));
        if (!lane.isHeld() || !flight.still() || !first.plain() || obscured) {
            return Optional.empty();
        }
        List<Flights.Flight> others = pending.stream()
                .filter(other -> !other.lane().origin().equals(lane.origin()))
                .toList();
        Reading expected;
        if (shape.isKeyed()) {
            if (others.stream()
                    .anyMatch(other -> other.lane().target().equals(lane.target())
                            && (!other.still()
                                    || writes(other).first().version().compareTo(first.version()) < 0))) {
                return Optional.empty();
            }
            expected = Reading.of(first.before());
        } else {
            Reading source = readings.get(lane.source());
            if (!others.isEmpty() || source == null || source.copies() < writes.added()) {
                return Optional.empty();
            }
            expected = new Reading(row.image(), source.copies() - writes.added(), source.bytes());
        }
        return expected.same(requireNonNull(readings.get(lane.target())), shape)
                        || (shape.isKeyed() && !flights.follows(lane, row.key(), first))
                ? Optional.empty()
                : Optional.of(new Verdict.Block(lane, writes, expected));
    }
}
