package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.RowWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The users' rows in one transaction of a repair. Foreign keys are not checked, so nothing cascades. */
final class Rewrite {

    private final Shape shape;
    private final Party site;
    private final Party right;
    private final Pipe pipe;
    private final RowWriter writer;
    private final Table table;
    private final Map<RowKey, Reading> present = new HashMap<>();
    private final Map<RowKey, Row> old = new HashMap<>();
    private final Map<RowKey, Row> wanted = new HashMap<>();

    Rewrite(Shape shape, Party site, Party right, Pipe pipe, RowWriter writer) {
        this.shape = shape;
        this.site = site;
        this.right = right;
        this.pipe = pipe;
        this.writer = writer;
        table = shape.at(site);
    }

    /** Locks the rows, reads what is to replace them, and returns the mends that still hold. */
    List<Mend> lock(List<Mend> mends) throws SQLException, Stop {
        table.requireWritable();
        readPresent(rows(mends));
        List<Suspect> copied =
                rows(mends.stream().filter(mend -> mend.rewinds() == null).toList());
        var source = new Readings(shape, right, right.pipe());
        Map<RowKey, Reading> truth = source.read(copied);
        Map<RowKey, Row> whole = source.whole(copied, truth);
        List<Mend> due = new ArrayList<>();
        for (Mend mend : mends) {
            RowKey key = mend.row().key();
            Reading here = present.getOrDefault(key, Reading.NONE);
            Verdict.Block block = mend.rewinds();
            Row row = block == null ? whole.get(key) : block.writes().whole();
            boolean holds = mend.isAtWriter() || here.same(mend.found(), shape);
            if (block == null) {
                holds &= requireNonNull(truth.get(key)).same(mend.wanted(), shape)
                        && (row == null
                                || shape.differences(
                                                shape.image(right, row),
                                                requireNonNull(mend.wanted().image()))
                                        .isEmpty());
                row = row == null ? null : shape.moved(row, right, site);
            }
            row = row == null && !shape.isKeyed() ? old.get(key) : row;
            if (holds && (row != null || mend.wanted().copies() == 0) && (here.copies() == 0 || old.containsKey(key))) {
                due.add(mend);
                if (row != null && mend.wanted().copies() > 0) {
                    wanted.put(key, withExactDocuments(row));
                }
            }
        }
        return due;
    }

    private Row withExactDocuments(Row row) {
        byte[] @Nullable [] values = new byte[table.columns().size()][];
        for (Column column : table.columns()) {
            byte[] value = row.get(column.index());
            boolean printed =
                    column.type().kind() == Kind.JSON && value != null && !Row.isAbsent(value) && Json.isPlain(value);
            values[column.index()] = printed ? Json.ofPrinted(requireNonNull(value)) : value;
        }
        return new Row(values);
    }

    private static List<Suspect> rows(List<Mend> mends) {
        return mends.stream().map(Mend::row).toList();
    }

    /** Without a key, copies are added or removed, and that goes with whatever clients do meanwhile. */
    private void readPresent(List<Suspect> rows) throws SQLException, Stop {
        pipe.ask("SELECT 1 FROM " + table.name().quoted() + " LIMIT 0 FOR UPDATE");
        requireSameColumns();
        var readings = new Readings(shape, site, pipe);
        if (shape.isKeyed()) {
            List<Row> locked = new ArrayList<>();
            writer.lock(table, readings.keys(rows), locked::addAll);
            pipe.flush();
            old.putAll(readings.byIdentity(locked));
            old.forEach((key, row) -> present.put(key, Reading.of(shape.image(site, row))));
        } else {
            present.putAll(readings.read(rows));
            old.putAll(readings.whole(rows, present));
        }
    }

    /** BINLOG goes by the columns' places. */
    private void requireSameColumns() throws SQLException, Stop {
        List<String> names = Queries.list(
                pipe.connection(),
                "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION",
                row -> row.getString(1),
                table.name().schema(),
                table.name().name());
        if (!names.equals(table.columns().stream().map(Column::name).toList())) {
            throw new Stop("the table has been altered since it was compared");
        }
    }

    /** A row whose unique values change is deleted and inserted, so that rows can exchange them. */
    void write(List<Mend> mends, RepairLog log) throws SQLException, Stop {
        writer.forget();
        writer.checkForeignKeys(false);
        List<Row> deletes = new ArrayList<>();
        List<Row> inserts = new ArrayList<>();
        List<Change> updates = new ArrayList<>();
        for (Mend mend : mends) {
            RowKey key = mend.row().key();
            Reading here = present.getOrDefault(key, Reading.NONE);
            Row before = old.get(key);
            Row after = wanted.get(key);
            long added = mend.wanted().copies() - here.copies();
            log.add(
                    table,
                    shape.describeKey(mend.row().image()),
                    Mend.action(here, mend.wanted(), shape),
                    Math.max(1, Math.abs(added)),
                    added > 0 ? null : before);
            if (added != 0) {
                (added > 0 ? inserts : deletes)
                        .addAll(Collections.nCopies(
                                Math.toIntExact(Math.abs(added)), requireNonNull(added > 0 ? after : before)));
            } else if (before != null && after != null && !here.same(mend.wanted(), shape)) {
                if (!table.hasOtherUniqueKey() || table.sameTies(before, after)) {
                    updates.add(new Change(before, after));
                } else {
                    deletes.add(before);
                    inserts.add(after);
                }
            }
        }
        log.flush();
        writer.delete(table, deletes);
        writer.update(table, updates);
        writer.insert(table, inserts);
    }
}
