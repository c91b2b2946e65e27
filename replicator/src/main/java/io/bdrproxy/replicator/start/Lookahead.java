package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.fold.Bookkeeping;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Learns what a source's link rows held at a past position, from the next image of each in its log. */
final class Lookahead {
    /** @param started whether the link had its position already then. If not, this is the row that it started with */
    record Past(LinkRow row, boolean started) {}

    private Lookahead() {}

    /** @param now rows that have a position, read before this call */
    static List<Past> rowsAt(GtidPosition position, List<LinkRow> now, Target target, Source source, Path scratch)
            throws SQLException, Stop {
        Map<Long, Past> found = new HashMap<>();
        Set<String> seenWithout = new HashSet<>();
        if (!now.isEmpty()) {
            Offset end = Offset.end(source.connection());
            var bookkeeping = new Bookkeeping(source.site());
            Set<Long> wanted = now.stream().map(LinkRow::incarnation).collect(Collectors.toSet());
            try (var log = new Rereading(
                    target, source, position, scratch, (first, table) -> table.equals(Bookkeeping.LINK))) {
                while (found.size() < wanted.size() && !log.hasReached(end)) {
                    Group group = log.next();
                    if (group != null) {
                        try (Body body = group.body()) {
                            for (LinkRow row : bookkeeping.linkRows(body)) {
                                if (wanted.contains(row.incarnation())) {
                                    found.putIfAbsent(
                                            row.incarnation(), new Past(row, !seenWithout.contains(row.source())));
                                } else {
                                    seenWithout.add(row.source());
                                }
                            }
                        }
                    }
                }
            }
        }
        return now.stream()
                .map(row -> found.getOrDefault(row.incarnation(), new Past(row, true)))
                .toList();
    }
}
