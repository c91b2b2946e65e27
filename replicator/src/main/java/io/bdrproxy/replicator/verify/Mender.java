package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.conflict.Overrules;
import io.bdrproxy.replicator.start.Source;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.RowWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Writes repairs at one site, as a link would. The site's links stand still for each transaction, and a row that is no
 * longer as it was compared, here or at the site that is right, is left for the next pass.
 */
final class Mender implements AutoCloseable {
    private final Party site;
    private final Party right;
    private final Pipe pipe;
    private final RowWriter writer;

    Mender(Party site, Party right) throws SQLException, Stop {
        this.site = site;
        this.right = right;
        if (new Source(site.site(), site.login(), site.connection()).isReadOnly()) {
            throw new Stop("the server is read-only; run the repair with the settings of " + site);
        }
        if (LinkRow.all(site.connection(), site.site()).stream()
                .noneMatch(row ->
                        row.positioned() && (site.equals(right) || row.source().equals(right.site())))) {
            throw new Stop("no link from " + right + " has a position, so nothing would keep the rows equal");
        }
        Optional<String> obstacle = SiteSchema.obstacle(site.connection(), site.site());
        if (obstacle.isPresent()) {
            throw new Stop(obstacle.get());
        }
        RepairLog.create(site.connection());
        pipe = new Pipe(site.login().getConnection());
        writer = new RowWriter(pipe, site.user());
    }

    /**
     * All in one transaction. Returns how many it carried out.
     *
     * @param overruledUpTo by row, how far its writer's log had got when it was repaired there; added to at the writer
     */
    int write(Shape shape, List<Mend> mends, Map<RowKey, GtidPosition> overruledUpTo) throws SQLException, Stop {
        try {
            Map<String, GtidPosition> links = lockLinks();
            Rewrite rewrite = new Rewrite(shape, site, right, pipe, writer);
            List<Mend> due = rewrite.lock(mends.stream()
                    .filter(mend -> isDue(mend, links, overruledUpTo))
                    .toList());
            if (due.isEmpty()) {
                return 0;
            }
            GtidPosition position = GtidPosition.logged(pipe.connection());
            mark(links);
            overrule(due, links, overruledUpTo);
            rewrite.write(due, new RepairLog(pipe, site.site(), right.site()));
            pipe.flush();
            pipe.connection().commit();
            due.stream()
                    .filter(Mend::isAtWriter)
                    .forEach(mend -> overruledUpTo.put(mend.row().key(), position));
            return due.size();
        } finally {
            pipe.discard();
            if (!pipe.connection().isClosed()) {
                pipe.connection().rollback();
            }
        }
    }

    private static boolean isDue(Mend mend, Map<String, GtidPosition> links, Map<RowKey, GtidPosition> overruledUpTo) {
        Verdict.Block block = mend.rewinds();
        if (block != null) {
            GtidPosition position = links.get(block.lane().origin());
            return position != null && !position.contains(block.writes().first().gtid());
        }
        return mend.overrules() == null
                || mend.isAtWriter()
                || overruledUpTo.containsKey(mend.row().key());
    }

    private Map<String, GtidPosition> lockLinks() throws SQLException, Stop {
        Map<String, GtidPosition> positions = new TreeMap<>();
        for (Row link : pipe.ask("SELECT source, position, " + Server.READ_ONLY + " FROM _bdr.link WHERE site = "
                + Pipe.text(site.site()) + " ORDER BY source FOR UPDATE")) {
            if (!link.text(2).equals("0")) {
                throw new Stop("the server has turned read-only");
            }
            if (link.get(1) != null) {
                positions.put(link.text(0), GtidPosition.parse(link.text(1)));
            }
        }
        if (positions.isEmpty()) {
            throw new Stop("its links have been removed");
        }
        return positions;
    }

    /**
     * No link sends on a transaction whose first write is to a link's row. A write that changes nothing is not logged,
     * and one to the serial would make the link start again, so a microsecond of its lag is changed.
     */
    private void mark(Map<String, GtidPosition> links) throws SQLException, Stop {
        change(links.keySet().iterator().next(), "lag_micros = lag_micros ^ 1");
    }

    private void overrule(List<Mend> mends, Map<String, GtidPosition> links, Map<RowKey, GtidPosition> upTo)
            throws SQLException, Stop {
        Set<String> sources = new TreeSet<>();
        for (Mend mend : mends) {
            Party loser = mend.overrules();
            GtidPosition reached = loser == null ? null : links.get(loser.site());
            if (loser != null && reached != null) {
                if (sources.add(loser.site())) {
                    // A link reads them as it starts.
                    change(loser.site(), "serial = serial + 1");
                    pipe.flush();
                    Overrules.prune(pipe.connection(), site.site(), loser.site(), reached);
                }
                RowKey key = mend.row().key();
                pipe.add(Overrules.insertion(site.site(), loser.site(), key, requireNonNull(upTo.get(key))));
            }
        }
    }

    private void change(String source, String assignment) throws SQLException, Stop {
        pipe.add("UPDATE _bdr.link SET " + assignment + " WHERE site = " + Pipe.text(site.site()) + " AND source = "
                + Pipe.text(source));
    }

    @Override
    public void close() throws SQLException {
        pipe.close();
    }
}
