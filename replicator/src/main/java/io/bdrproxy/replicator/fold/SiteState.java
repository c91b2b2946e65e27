package io.bdrproxy.replicator.fold;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a reader must know of a site's log up to a position, to read on from there. Every reader that starts from
 * one state gives every later write the same version.
 *
 * @param peers what the site has of the others
 * @param imported set if the log may hold the reader's own transactions, brought by the servers' own replication
 * @param hold the site's part in the latest coordinated statement. Other sites' proxies read it from the checkpoint
 */
public record SiteState(
        GtidPosition position,
        long clock,
        String role,
        Map<String, Progress> peers,
        List<OpenStamp> stamps,
        @Nullable Imported imported,
        Hold.@Nullable Seen hold) {

    public SiteState(
            GtidPosition position,
            long clock,
            String role,
            Map<String, Progress> peers,
            List<OpenStamp> stamps,
            @Nullable Imported imported) {
        this(position, clock, role, peers, stamps, imported, null);
    }

    /** The transactions that a server committed up to a time. MariaDB's positions cannot leave them out. */
    public record Imported(long serverId, long untilMicros) {}

    /** For a log that nobody has read yet. */
    public static SiteState at(GtidPosition position) {
        return new SiteState(position, 0, "", Map.of(), List.of(), null);
    }

    /** Whether the site had dealt with that write. */
    public boolean hasSeen(Version version) {
        Progress progress = peers.get(version.site());
        return progress != null && progress.clock() >= version.clock();
    }

    public SiteState passing(Gtid gtid) {
        return new SiteState(position.with(gtid), clock, role, peers, stamps, imported, hold);
    }

    /** After a write of its own: later than all that it has written or applied, whatever the server's clock says. */
    public SiteState writing(long committedMicros) {
        return new SiteState(position, Math.max(clock, committedMicros) + 1, role, peers, stamps, imported, hold);
    }

    /** After a checkpoint of its link from that peer, or with null after the link's removal. */
    public SiteState having(String peer, @Nullable Progress progress) {
        Map<String, Progress> next = new TreeMap<>(peers);
        next.compute(peer, (name, old) -> progress == null || old == null ? progress : progress.following(old));
        long raised = progress == null ? clock : Math.max(clock, progress.applied());
        return new SiteState(position, raised, role, next, stamps, imported, hold);
    }

    /** After its link has run a peer's DDL. */
    SiteState defining(Version ddl) {
        Map<String, Progress> next = new TreeMap<>(peers);
        next.computeIfPresent(ddl.site(), (name, progress) -> progress.defining(ddl.clock()));
        return new SiteState(position, clock, role, next, stamps, imported, hold);
    }

    public SiteState withRole(String next) {
        return new SiteState(position, clock, next, peers, stamps, imported, hold);
    }

    public SiteState withImported(@Nullable Imported next) {
        return new SiteState(position, clock, role, peers, stamps, next, hold);
    }

    /** With that stamp open, or with null closed. */
    SiteState withStamp(long id, @Nullable OpenStamp stamp) {
        List<OpenStamp> next = Stream.concat(
                        Stream.ofNullable(stamp), stamps.stream().filter(open -> open.id() != id))
                .toList();
        return new SiteState(position, clock, role, peers, next, imported, hold);
    }

    SiteState withHold(Hold.@Nullable Seen next) {
        return new SiteState(position, clock, role, peers, stamps, imported, next);
    }

    /** The newest open stamp of a coordinated statement, or 0. */
    public long coordinatedStamp() {
        return stamps.isEmpty()
                ? 0
                : stamps.stream()
                        .filter(OpenStamp::isCoordinated)
                        .mapToLong(OpenStamp::id)
                        .max()
                        .orElse(0);
    }

    /** Whether the site coordinates a statement, or holds its writers for one. */
    public boolean isCoordinating() {
        return coordinatedStamp() != 0 || (hold != null && !hold.step().isOver());
    }
}
