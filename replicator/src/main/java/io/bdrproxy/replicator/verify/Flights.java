package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.conflict.Latest;
import io.bdrproxy.replicator.conflict.Standing;
import io.bdrproxy.replicator.conflict.VersionReader;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is on its way to some rows. The links' positions are taken before the rows are read and the logs' ends after, so
 * a write that only some of the readings hold is always between the two.
 */
final class Flights implements AutoCloseable {
    /** @param still whether the link did not move while the rows were read */
    record Flight(Lane lane, Trail trail, boolean still) {
        /** Null if the link had dealt with them all. */
        Trail.@Nullable Writes pending(RowKey key) {
            Trail.Writes writes = trail.writes(key);
            return writes == null || lane.hasPassed(writes.last()) ? null : writes;
        }
    }

    private final Parties parties;
    private final Shape shape;
    private final Set<RowKey> watched;
    private final Map<String, Trail> trails = new HashMap<>();
    private final Map<String, Map<RowKey, Version>> localWrites = new HashMap<>();
    private final List<Flight> flights = new ArrayList<>();
    private List<Lane> lanes = List.of();
    private String blindness = "";

    Flights(Parties parties, Shape shape, Set<RowKey> watched) {
        this.parties = parties;
        this.shape = shape;
        this.watched = watched;
    }

    private List<Lane> readLanes() throws SQLException {
        return parties.lanesInto(shape.sites()).stream()
                .filter(lane -> !parties.isHome(lane.target())
                        || lane.source() == null
                        || lane.source().member().tables().carriesRows(shape.name()))
                .toList();
    }

    void beforeReading() throws SQLException {
        lanes = readLanes();
        localWrites.clear();
        blindness = "";
        // A server that lags may catch up while the rows are read, so it is asked first.

        checkSight(lanes, true);
    }

    private void checkSight(List<Lane> after, boolean reached) throws SQLException {
        for (Lane lane : lanes) {
            if ((lane.source() != null) == reached) {
                blindness = lane.blindness(lanes, after).orElse(blindness);
            }
        }
    }

    void afterReading() throws SQLException, Stop {
        List<Lane> after = readLanes();
        checkSight(after, false);
        flights.clear();
        for (Lane lane : blindness.isEmpty() ? lanes : List.<Lane>of()) {
            if (lane.source() != null) {
                Trail trail = trail(lane);
                boolean still = trail.startsAt(lane)
                        && after.stream().anyMatch(later -> later.name().equals(lane.name()) && trail.startsAt(later));
                flights.add(new Flight(lane, trail, still));
            }
        }
        for (Flight flight : flights) {
            flight.trail().read();
        }
    }

    /** At a link that is held, what counts is the first write after its position. */
    private Trail trail(Lane lane) throws SQLException, Stop {
        Trail trail = trails.get(lane.name());
        if (trail == null || (lane.isHeld() && !trail.startsAt(lane))) {
            if (trail != null) {
                trail.close();
            }
            trail = new Trail(lane, parties, shape, watched);
            trails.put(lane.name(), trail);
        }
        return trail;
    }

    List<Flight> all() {
        return flights;
    }

    /** Why writes may be on their way unseen, or empty. */
    String blindness() {
        return blindness;
    }

    /** Whether the write was made knowing all that the link's target has written to the row, or had from third sites. */
    boolean follows(Lane lane, RowKey key, Trail.First write) throws SQLException, Stop {
        if (!localWrites.containsKey(lane.name())) {
            localWrites.put(
                    lane.name(), readLocalWrites(lane, write.state().peers().keySet()));
        }
        Version latest = localWrites.get(lane.name()).get(key);
        return latest == null || Standing.of(write.version(), write.state(), new Latest(latest, 0)) == Standing.FOLLOWS;
    }

    private Map<RowKey, Version> readLocalWrites(Lane lane, Set<String> rivals) throws SQLException, Stop {
        Map<RowKey, Version> latest = new HashMap<>();
        Party target = lane.target();
        var versions = new VersionReader(target.pipe(), target.user());
        SiteState anchor = Checkpoint.of(lane.row()).local().anchor();
        try (var tail = new Tail(
                target,
                anchor,
                GtidPosition.EMPTY,
                VersionReader.keeping(Tail.only(List.of(shape.name()))),
                parties.scratch())) {
            tail.read(step -> {
                versions.read(step.content(), (key, version, inserts) -> {
                    if (watched.contains(key)
                            && (rivals.contains(version.site())
                                    || version.site().equals(lane.origin()))) {
                        latest.merge(key, version, (one, other) -> one.compareTo(other) > 0 ? one : other);
                    }
                });
                return true;
            });
        }
        return latest;
    }

    /** It changes with each skip or replacement, after which a link's position no longer shows what it applied. */
    List<String> interventions() throws SQLException {
        List<String> newest = new ArrayList<>();
        for (Party target : lanes.stream().map(Lane::target).distinct().toList()) {
            newest.addAll(Queries.list(
                    target.connection(),
                    "SELECT IFNULL(MAX(id), 0) FROM _bdr.intervention WHERE site = ?",
                    row -> row.getString(1),
                    target.site()));
        }
        return newest;
    }

    /** Whether each link that moves has dealt with all that was found. */
    boolean haveLanded() throws SQLException {
        return readLanes().stream().allMatch(lane -> {
            Trail trail = trails.get(lane.name());
            return trail == null || lane.isHeld() || lane.hasPassed(trail.last());
        });
    }

    @Override
    public void close() {
        trails.values().forEach(Trail::close);
    }
}
