package io.bdrproxy.replicator.conflict;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Keep;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.fold.Bookkeeping;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Fold;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.Keys;
import io.bdrproxy.replicator.table.Mapping;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Decoder;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Finds in a site's log which rows were written, and with which versions. */
public final class VersionReader {
    private final Tables tables;
    private final Keys keys;
    private final Decoder decoder = new Decoder();
    private final Map<Layout, Optional<Mapping>> mappings = new WeakHashMap<>();

    /** Keys are taken as the tables behind the pipe define them. */
    public VersionReader(Pipe pipe, String serviceUser) {
        this.tables = new Tables(pipe, serviceUser);
        this.keys = new Keys(pipe);
    }

    /** The rows that a fold and this reader need. */
    public static Keep keeping(TableFilter filter) {
        Keep folded = Fold.keeping(filter);
        return (first, table) -> table.equals(Bookkeeping.VERSIONS) || folded.rows(first, table);
    }

    /** Rows that cannot be read are left out: the links from that site stop at them. */
    public void read(Content content, VersionSink sink) throws SQLException, Stop {
        switch (content) {
            case Content.Writes(Version version, Body body) -> read(body, version, sink);
            case Content.Relayed(Body body) -> read(body, null, sink);
            case Content.Definition definition -> {
                tables.forget(definition.redefined());
                mappings.clear();
            }
            default -> {}
        }
    }

    private void read(Body body, @Nullable Version own, VersionSink sink) throws SQLException, Stop {
        for (Event event : body.events()) {
            if (!(event instanceof Rows rows)) {
                continue;
            }
            ObjectName table = rows.table().name();
            if (table.equals(Bookkeeping.VERSIONS) ? own != null : own == null || Bookkeeping.isFolded(table)) {
                continue;
            }
            Decoded decoded;
            try {
                decoded = decoder.decode(rows);
            } catch (Stop unreadable) {
                continue;
            }
            if (own == null) {
                readLists(decoded, sink);
            } else {
                readKeys(decoded, own, sink);
            }
        }
    }

    private static void readLists(Decoded decoded, VersionSink sink) throws SQLException, Stop {
        int column = decoded.layout().indexOf("versions");
        for (Change change : decoded.changes()) {
            Row after = change.after();
            if (after != null) {
                VersionList.read(requireNonNull(after.get(column)), sink);
            }
        }
    }

    private void readKeys(Decoded decoded, Version version, VersionSink sink) throws SQLException, Stop {
        Table table = tables.find(decoded.layout().name()).filter(Table::hasKey).orElse(null);
        Mapping mapping = table == null
                ? null
                : mappings.computeIfAbsent(decoded.layout(), layout -> Mapping.ofKey(layout, table))
                        .orElse(null);
        if (table == null || mapping == null) {
            return;
        }
        List<Row> rows = new ArrayList<>();
        var inserts = new BitSet();
        var vacates = new BitSet();
        boolean cascades = table.cascades() && decoded.checksForeignKeys();
        for (Change logged : decoded.changes()) {
            Change change = mapping.map(logged);
            Row before = change.before();
            Row after = change.after();
            if (before != null) {
                vacates.set(rows.size(), cascades && (after == null || !table.sameKey(before, after)));
                rows.add(before);
            }
            if (after != null && (before == null || !table.sameKey(before, after))) {
                inserts.set(rows.size());
                rows.add(after);
            }
        }
        List<RowKey> found = keys.of(table, rows);
        for (int i = 0; i < found.size(); i++) {
            sink.accept(found.get(i), version, inserts.get(i));
            if (vacates.get(i)) {
                sink.accept(found.get(i).vacated(), version, false);
            }
        }
    }
}
