package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Keep;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.fold.Fold;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;

/** A site's log from a known state on, read a stretch at a time. */
final class Tail implements AutoCloseable {
    @FunctionalInterface
    interface Visitor {
        /** Returns whether to go on. */
        boolean visit(Step step) throws SQLException, Stop;
    }

    private final Party site;
    private final Binlog binlog;
    private final Fold fold;
    private final GtidPosition skipped;

    Tail(Party site, SiteState from, GtidPosition skipped, Keep keep, Path scratch) throws SQLException, Stop {
        this.site = site;
        this.skipped = skipped;
        binlog = Binlog.open(site.login(), from.position(), scratch, keep);
        fold = new Fold(site.site(), from);
    }

    /** All that the link has yet to deal with. Its source must have been reached. */
    static Tail ahead(Lane lane, TableFilter rows, Path scratch) throws SQLException, Stop {
        return new Tail(
                requireNonNull(lane.source()),
                Checkpoint.of(lane.row()).readFrom(),
                lane.position(),
                Fold.keeping(rows),
                scratch);
    }

    /** Reads on, to where the log ends now. */
    void read(Visitor visitor) throws SQLException, Stop {
        Offset end = Offset.end(site.connection());
        while (binlog.offset().compareTo(end) < 0) {
            if (binlog.next() instanceof Group group) {
                try (Step step = fold.accept(group)) {
                    if (!skipped.contains(step.gtid()) && !visitor.visit(step)) {
                        return;
                    }
                }
            }
        }
    }

    /** The filter that holds just these tables. */
    static TableFilter only(Collection<ObjectName> tables) {
        return TableFilter.only(tables.stream().map(ObjectName::quoted).toList());
    }

    @Override
    public void close() {
        binlog.close();
        fold.close();
    }
}
