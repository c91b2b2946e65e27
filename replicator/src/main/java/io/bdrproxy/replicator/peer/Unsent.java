package io.bdrproxy.replicator.peer;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Keep;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.fold.Bookkeeping;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Fold;
import io.bdrproxy.replicator.fold.Step;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Looks in a site's own log for a write that another site's link has not dealt with. */
final class Unsent {
    private Unsent() {}

    /** The positions alone cannot tell: a link's position passes mere bookkeeping only when there is other news. */
    static Optional<Gtid> first(LinkRow link, ServiceLogin own, Path scratch) throws SQLException, Stop {
        Checkpoint checkpoint = Checkpoint.of(link);
        GtidPosition dealtWith = checkpoint.source().position();
        GtidPosition end;
        Offset last;
        try (Connection connection = own.getConnection()) {
            end = GtidPosition.logged(connection);
            last = Offset.end(connection);
        }
        if (dealtWith.containsAll(end)) {
            return Optional.empty();
        }

        Keep bookkeeping = (first, table) -> Bookkeeping.isFolded(table);
        try (var fold = new Fold(link.source(), checkpoint.readFrom());
                Binlog binlog = Binlog.open(own, checkpoint.readFrom().position(), scratch, bookkeeping)) {

            while (binlog.offset().compareTo(last) < 0
                    && !fold.state().position().containsAll(end)) {
                if (binlog.next() instanceof Group group) {
                    try (Step step = fold.accept(group)) {
                        if (isOwnWrite(step, link.source()) && !dealtWith.contains(step.gtid())) {
                            return Optional.of(step.gtid());
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isOwnWrite(Step step, String site) {
        return switch (step.content()) {
            case Content.Nothing nothing -> false;
            case Content.Relayed relayed -> false;
            case Content.Definition definition -> definition.version().site().equals(site);
            case Content.Writes writes -> true;
            case Content.Unreadable unreadable -> true;
        };
    }
}
