package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.conflict.Overrules;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a link's source has written to some rows, from the position that the link had when the trail was opened. */
final class Trail implements AutoCloseable {
    /**
     * The first write to a row.
     *
     * @param state the source's when it wrote
     * @param before the image that the link will look for at its target; null for no row
     * @param plain false if something before it may change the row in a way that the log does not show
     */
    record First(
            Gtid gtid,
            Version version,
            SiteState state,
            @Nullable Row before,
            boolean plain) {}

    /**
     * All the writes to a row.
     *
     * @param whole the first row that one of them replaced, in the target's columns, if there was room for it
     * @param fresh whether the last was made after the trail was first read
     * @param added how many such rows they made, less those that they removed
     * @param moves whether one gave the row another key
     */
    record Writes(First first, @Nullable Row whole, Gtid last, boolean fresh, long added, boolean moves) {}

    private final Lane opened;
    private final Parties parties;
    private final Shape shape;
    private final Set<RowKey> watched;
    private final Map<ObjectName, Table> ancestors = new HashMap<>();
    private final TableFilter filter;
    private final LoggedRows rows;
    private final Overrules overrules;
    private final Tail tail;
    private final Map<RowKey, Writes> writes = new HashMap<>();
    private long room = Runtime.getRuntime().maxMemory() / 16;
    private boolean fresh;
    private @Nullable Gtid lastObscure;
    private @Nullable Gtid lastCascade;
    private @Nullable Gtid last;

    Trail(Lane lane, Parties parties, Shape shape, Set<RowKey> watched) throws SQLException, Stop {
        this.opened = lane;
        this.parties = parties;
        this.shape = shape;
        this.watched = watched;
        addAncestors(shape.at(lane.target()));
        filter = Tail.only(Stream.concat(Stream.of(shape.name()), ancestors.keySet().stream())
                .toList());
        rows = new LoggedRows(shape, lane.target());
        overrules = new Overrules(lane.target().connection(), lane.target().site(), lane.origin());
        tail = Tail.ahead(lane, filter, parties.scratch());
    }

    private void addAncestors(Table child) throws SQLException {
        for (ObjectName name : child.isCascadedInto() ? child.parents() : List.<ObjectName>of()) {
            Table parent = opened.target().tables().find(name).orElse(null);
            if (parent != null && ancestors.put(parties.common(name), parent) == null) {
                addAncestors(parent);
            }
        }
    }

    /** Whether the link has dealt with nothing since. */
    boolean startsAt(Lane lane) {
        return lane.position().equals(opened.position());
    }

    void read() throws SQLException, Stop {
        tail.read(step -> {
            switch (step.content()) {
                case Content.Writes own -> read(step, own);
                case Content.Definition definition -> {
                    if (definition.version().site().equals(opened.origin())) {
                        obscureIf(definition.logged().reach(filter) != Logged.Reach.NONE, step);
                    }
                }
                case Content.Unreadable unreadable -> obscureIf(true, step);
                default -> {}
            }
            return true;
        });
        fresh = true;
    }

    private void read(Step step, Content.Writes own) throws SQLException {
        for (Event event : own.body().events()) {
            try {
                switch (event) {
                    case Rows changes -> read(step, own.version(), changes);
                    case LoggedStatement statement ->
                        obscureIf(Logged.of(statement).reach(filter) != Logged.Reach.NONE, step);
                    case Event.Unknown unknown -> obscureIf(true, step);
                }
            } catch (Stop unreadable) {
                obscureIf(true, step);
            }
        }
    }

    private void read(Step step, Version version, Rows changes) throws SQLException, Stop {
        ObjectName table = parties.common(changes.table().name());
        if (table.equals(shape.name())) {
            for (LoggedRows.Touch touch : rows.read(changes)) {
                if (watched.contains(touch.key()) && (touch.moves() || !overrules.covers(touch.key(), step.gtid()))) {
                    add(step, version, touch);
                }
            }
        }
        Table parent = ancestors.get(table);
        if (parent != null && changes.kind() == Rows.Kind.DELETE) {
            lastCascade = step.gtid();
            last = step.gtid();
        } else if (parent != null && changes.kind() != Rows.Kind.INSERT) {
            obscureIf(rows.rekeys(changes, parent), step);
        }
    }

    private void add(Step step, Version version, LoggedRows.Touch touch) {
        Writes old = writes.get(touch.key());
        Row before = touch.before();
        Row whole = old == null ? null : old.whole();
        if (whole == null && before != null && (old == null || !shape.isKeyed()) && before.bytes() < room) {
            whole = before;
            room -= before.bytes();
        }
        First first = old != null
                ? old.first()
                : new First(
                        step.gtid(),
                        version,
                        step.after(),
                        before == null ? null : touch.image(),
                        touch.exact() && lastObscure == null && lastCascade == null);
        writes.put(
                touch.key(),
                new Writes(
                        first,
                        whole,
                        step.gtid(),
                        fresh,
                        touch.added() + (old == null ? 0 : old.added()),
                        touch.moves() || (old != null && old.moves())));
        last = step.gtid();
    }

    private void obscureIf(boolean obscures, Step step) {
        if (obscures) {
            lastObscure = step.gtid();
            last = step.gtid();
        }
    }

    @Nullable
    Writes writes(RowKey key) {
        return writes.get(key);
    }

    /** The last DDL, statement or change of a parent's key, any of which may have changed any row. */
    @Nullable
    Gtid lastObscure() {
        return lastObscure;
    }

    /** The last delete that may have cascaded into the table. */
    @Nullable
    Gtid lastCascade() {
        return lastCascade;
    }

    /** The last transaction that bears on the rows. */
    @Nullable
    Gtid last() {
        return last;
    }

    @Override
    public void close() {
        tail.close();
    }
}
