package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.gtid.Range;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.fold.Bookkeeping;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Judges the position that an operator gives a link. A wrong one would lose transactions, or apply them twice. */
record StartPosition(Target target, Source source, TableFilter tables, Path scratch) {
    /** A link of the site from which this one was copied, as it stood in the copy. */
    record Copied(String site, GtidPosition position) {}

    /** The place in the source's log that the text stands for. */
    GtidPosition of(String text) throws SQLException, Stop {
        GtidPosition logged = GtidPosition.logged(source.connection());
        GtidPosition position = inHistory(GtidPosition.parse(text), logged);
        requireNoGap(position, logged);
        GtidPosition held = held(logged);
        if (!position.containsAll(held)) {
            throw new Stop("The position leaves out transactions that this site already holds, which would be applied"
                    + " twice. It holds '" + held + "'.");
        }
        if (SourceFailure.during(() -> Binlog.isPurged(source.login(), position, scratch))) {
            throw new Stop(source.site() + " has purged binlog files with transactions that come after the position."
                    + " Take a newer copy, and keep the binlog for longer.");
        }
        // Once a link has run, the site holds more than its copy did.
        if (target.row().row().serial() == 0 && !held.isEmpty() && !held.containsAll(position)) {
            requireNoWrites(held, position);
        }
        return position;
    }

    /** If this site is a copy of a third one, that site's link says how much of the source the copy holds. */
    Optional<Copied> copied() throws SQLException {
        Set<String> sites = new TreeSet<>(SiteSchema.sites(here()));
        List<Copied> found = new ArrayList<>();
        sites.remove(target.site());
        for (String other : sites) {
            for (LinkRow row : LinkRow.all(here(), other)) {
                if (row.source().equals(source.site()) && row.position() != null) {
                    found.add(new Copied(other, GtidPosition.parse(row.position())));
                }
            }
        }
        // A copy of a copy has the rows of both, and the later ones count.
        return found.stream().reduce((one, other) -> one.position().containsAll(other.position()) ? one : other);
    }

    private GtidPosition inHistory(GtidPosition given, GtidPosition logged) throws SQLException, Stop {
        String lacked = GtidPosition.lackedBy(source.connection(), given);
        if (lacked.isEmpty()) {
            return given;
        }
        // After a copy or the servers' own replication, a position may also name what this site wrote itself.
        GtidPosition ahead = given.without(logged);
        GtidPosition shared = given.within(logged);
        String origin = new Server(source.connection()).identity();
        boolean ownOnly = !ahead.isEmpty()
                && !shared.isEmpty()
                && GtidPosition.lackedBy(here(), ahead).isEmpty()
                && !ahead.ranges().containsKey(origin)
                && ahead.domains().values().stream()
                        .allMatch(last -> !Long.toString(last.server()).equals(origin)
                                && logged.domains()
                                                .getOrDefault(last.domain(), last)
                                                .server()
                                        == last.server());
        if (!ownOnly) {
            throw new Stop("The position is not in the history of " + source.site() + ", which lacks " + lacked
                    + ". Give GTIDs of " + source.site() + ", and not another server's.");
        }
        return shared;
    }

    private void requireNoGap(GtidPosition position, GtidPosition logged) throws Stop {
        for (var left : logged.without(position).ranges().entrySet()) {
            List<Range> named = position.ranges().get(left.getKey());
            Range first = left.getValue().getFirst();
            if (named != null && first.first() < named.getLast().last()) {
                throw gap(left.getKey() + ":" + first, source);
            }
        }
    }

    static Stop gap(String leftOut, Source source) {
        return new Stop("The position has a gap: it leaves out " + leftOut + ", which " + source.site()
                + " logged before other transactions that it names.");
    }

    /** What this site's data is known to hold of the source's log; empty if nothing is known. */
    private GtidPosition held(GtidPosition logged) throws SQLException {
        Optional<Copied> copied = copied();
        if (copied.isPresent()
                && GtidPosition.lackedBy(source.connection(), copied.get().position())
                        .isEmpty()) {
            return copied.get().position();
        }
        // MariaDB's GTIDs say how far a server has counted, and not what it holds.
        return logged.ranges().isEmpty() ? GtidPosition.EMPTY : logged.within(GtidPosition.logged(here()));
    }

    /** The usual mistake is to give the source's present position in place of the copy's. */
    private void requireNoWrites(GtidPosition held, GtidPosition position) throws SQLException, Stop {
        boolean exact = copied().isPresent() || held.ranges().containsKey(new Server(source.connection()).identity());
        if (!exact || SourceFailure.during(() -> Binlog.isPurged(source.login(), held, scratch))) {
            return;
        }
        Offset end = Offset.end(source.connection());
        try (var log = new Rereading(target, source, held, scratch, (first, table) -> false)) {
            while (!log.hasReached(end)) {
                Group group = log.next();
                if (group == null) {
                    continue;
                }
                try (Body body = group.body()) {
                    if (!position.contains(group.gtid())) {
                        return;
                    }
                    if (body.tables().stream().anyMatch(tables::carriesRows)
                            && !body.tables().getFirst().equals(Bookkeeping.LINK)) {
                        throw new Stop("The position passes over " + group.gtid() + ", whose rows this site does not"
                                + " hold. It holds '" + held + "'.");
                    }
                }
            }
        }
    }

    private Connection here() {
        return target.pipe().connection();
    }
}
