package io.bdrproxy.replicator.checkpoint;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.conflict.VersionList;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a link's row. Each of a link's transactions starts by writing it, which marks the transaction as not
 * to be sent on, and commits the position together with the changes.
 */
public final class OwnRow {
    private static final int ERROR_CHARACTERS = 8000;
    private static final String PARTIAL = "partial";

    private final String site;
    private final String source;
    private final Pipe pipe;
    private final String where;
    private List<LinkRow> rows = List.of();
    private long serial;
    private Consumer<Checkpoint> observer = committed -> {};

    public OwnRow(String site, String source, Pipe pipe) {
        this.site = site;
        this.source = source;
        this.pipe = pipe;
        this.where = " WHERE site = " + Pipe.text(site) + " AND source = " + Pipe.text(source);
    }

    /** The observer hears of each checkpoint that a run commits. */
    public void onCommit(Consumer<Checkpoint> next) {
        observer = next;
    }

    void committed(Checkpoint checkpoint) {
        observer.accept(checkpoint);
    }

    /** Reads the row as the one from which a run begins. */
    public LinkRow adopt() throws SQLException {
        LinkRow row = read();
        serial = row.serial();
        return row;
    }

    /** Reads the row again during a run. */
    public LinkRow poll() throws SQLException {
        LinkRow row = read();
        requireUnchanged(row.serial(), row.paused());
        return row;
    }

    private LinkRow read() throws SQLException {
        rows = LinkRow.all(pipe.connection(), site);
        pipe.connection().rollback();
        return row();
    }

    /** As last read. */
    public LinkRow row() throws SQLException {
        return rows.stream()
                .filter(row -> row.source().equals(source))
                .findFirst()
                .orElseThrow(() -> new SQLException("the link's row in _bdr.link is gone"));
    }

    /** The site's other links, as last read. */
    public List<LinkRow> siblings() {
        return rows.stream().filter(row -> !row.source().equals(source)).toList();
    }

    /**
     * Starts a transaction that ends at this checkpoint. It locks every link's row: links that ran side by side would
     * deadlock on the gaps where both insert.
     */
    public void begin(Checkpoint next, long lagMicros) throws SQLException, Stop {
        List<Row> found = new ArrayList<>();
        pipe.add(
                "SELECT source, serial, paused, " + Server.READ_ONLY + " FROM _bdr.link WHERE site = " + Pipe.text(site)
                        + " ORDER BY source FOR UPDATE",
                found::addAll);
        write(next, lagMicros);
        pipe.flush();
        Row own = found.stream()
                .filter(row -> row.text(0).equals(source))
                .findFirst()
                .orElseThrow(() -> new Superseded("the link's row is gone"));
        requireUnchanged(Long.parseLong(own.text(1)), !own.text(2).equals("0"));
        // An account with SUPER would write all the same.
        if (!own.text(3).equals("0")) {
            throw new SQLException("this site's server is read-only");
        }
    }

    /** Changes the checkpoint at which the open transaction ends. */
    public void write(Checkpoint next, long lagMicros) throws SQLException, Stop {
        Checkpoint.Witness witness = next.witness();
        pipe.add("UPDATE _bdr.link SET serial = " + (serial + 1)
                + ", position = " + Pipe.text(next.source().position().toString())
                + ", clock = " + next.source().clock()
                + ", applied = " + next.applied()
                + ", source_role = " + Pipe.text(next.source().role())
                + ", checkpoint = " + Pipe.text(next.toJson())
                + ", committed_at = " + (witness == null ? 0 : witness.committedMicros())
                + ", lag_micros = " + lagMicros
                + where);
    }

    /** Starts the transaction that gives the link its position. A paused link takes one too. */
    public void beginFirst() throws SQLException, Stop {
        String claim = "UPDATE _bdr.link SET serial = serial + 1" + where + " AND serial = " + serial;
        if (Queries.update(pipe.connection(), claim) == 0) {
            throw new Superseded("the link's row has changed");
        }
        pipe.add(
                "INSERT IGNORE INTO _bdr.link_version VALUES (" + Pipe.text(site) + ", " + Pipe.text(source) + ", '')");
    }

    public void writeFirst(Checkpoint first) throws SQLException, Stop {
        write(first, 0);
        pipe.add("UPDATE _bdr.link SET incarnation = "
                + ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE) + where);
    }

    /** Puts a list into the binlog, inside the open transaction. */
    public void log(VersionList versions) throws SQLException, Stop {
        if (versions.size() > 0) {
            pipe.add(new Buffer()
                    .add("UPDATE _bdr.link_version SET versions = _binary")
                    .quoted(versions.take())
                    .add(where)
                    .take());
        }
    }

    /** Records, inside the open transaction, that a transaction was skipped or replaced. */
    public void record(Order order, String reason) throws SQLException, Stop {
        record(order, order.kind().label(), reason);
    }

    /** The same for a replacement that failed after some of its statements had committed. */
    public void recordPartial(Order order, String reason) throws SQLException, Stop {
        record(order, PARTIAL, reason);
    }

    public boolean isPartlyReplaced(Gtid gtid) throws SQLException {
        boolean found = !Queries.list(
                        pipe.connection(),
                        "SELECT 1 FROM _bdr.intervention" + where + " AND action = '" + PARTIAL
                                + "' AND gtid = ? LIMIT 1",
                        row -> true,
                        gtid.toString())
                .isEmpty();
        pipe.connection().rollback();
        return found;
    }

    private void record(Order order, String action, String reason) throws SQLException, Stop {
        pipe.add(
                "INSERT INTO _bdr.intervention (site, source, gtid, action, decided_by, reason, replacement, done_at) VALUES ("
                        + Stream.of(site, source, order.gtid(), action, order.by(), reason, order.text())
                                .map(Pipe::text)
                                .collect(joining(", "))
                        + ", UTC_TIMESTAMP(6))");
    }

    public void commit() throws SQLException, Stop {
        pipe.flush();
        pipe.connection().commit();
        serial++;
    }

    /** Drops what is queued or written. */
    public void rollBack() throws SQLException {
        pipe.discard();
        pipe.connection().rollback();
    }

    /** Writes a state, and clears an order that has been dealt with, in one transaction. No news writes nothing. */
    public void report(LinkState state, String error, String stoppedAt, @Nullable Order obeyed)
            throws SQLException, Stop {
        LinkRow row = read();
        String cut = cut(error);
        boolean same = row.state() == state
                && row.error().equals(cut)
                && row.stoppedAt().equals(stoppedAt);
        if (!same || (obeyed != null && obeyed.kind() != Order.Kind.NONE)) {
            queueReport(state, cut, stoppedAt, obeyed);
            pipe.flush();
            pipe.connection().commit();
            read();
        }
    }

    /** Records a plugin's decision as an order, unless the operator has given one. */
    public void order(Order order, String reason) throws SQLException, Stop {
        pipe.add("UPDATE _bdr.link SET order_kind = " + Pipe.text(order.kind().label()) + ", order_gtid = "
                + Pipe.text(order.gtid()) + ", order_text = " + Pipe.text(order.text()) + ", order_by = "
                + Pipe.text(order.by()) + ", error = " + Pipe.text(cut(reason)) + where + " AND order_gtid = ''");
        pipe.flush();
        pipe.connection().commit();
        read();
    }

    private static String cut(String error) {
        return error.substring(0, Math.min(error.length(), ERROR_CHARACTERS));
    }

    /** The same, inside the open transaction. */
    public void queueReport(LinkState state, String error, String stoppedAt, @Nullable Order obeyed)
            throws SQLException, Stop {
        pipe.add("UPDATE _bdr.link SET state = " + Pipe.text(state.label()) + ", error = " + Pipe.text(cut(error))
                + ", stopped_at = " + Pipe.text(stoppedAt) + where);
        if (obeyed != null) {
            pipe.add("UPDATE _bdr.link SET order_kind = '', order_gtid = '', order_text = NULL, order_by = ''" + where
                    + " AND order_kind = " + Pipe.text(obeyed.kind().label())
                    + " AND IFNULL(order_text, '') = " + Pipe.text(obeyed.text()));
        }
    }

    private void requireUnchanged(long found, boolean paused) {
        if (found != serial || paused) {
            throw new Superseded(paused ? "the link is paused" : "the link's row has changed");
        }
    }
}
