package io.bdrproxy.replicator.apply;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Keys;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.RowWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The target's rows under the keys of some changes. */
final class LockedRows {
    /** New ids mostly fall into one gap, which one short statement locks. */
    private static final int WORTH_A_PROBE = 100;

    private final Map<RowKey, Slot> slots = new HashMap<>();
    private final Map<Table, List<Row>> found = new HashMap<>();
    private final Keys keys;

    /** For each change, the slot of its image before and then of its image after. */
    private final @Nullable Slot[] images;

    /** Queues the locking reads. A table with no key is only kept from changing its definition. */
    LockedRows(List<Item> items, Keys keys, RowWriter writer, Pipe pipe) throws SQLException, Stop {
        this.keys = keys;
        this.images = new Slot[items.size() * 2];
        Map<Table, List<Integer>> byTable = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i++) {
            byTable.computeIfAbsent(items.get(i).table(), absent -> new ArrayList<>())
                    .add(i);
        }
        for (Map.Entry<Table, List<Integer>> entry : byTable.entrySet()) {
            Table table = entry.getKey();
            if (table.hasKey()) {
                List<Row> rows = new ArrayList<>();
                found.put(table, rows);
                List<Row> known = new ArrayList<>();
                List<Row> fresh = new ArrayList<>();
                assign(table, items, entry.getValue(), known, fresh);
                // The probe would wait for a neighbouring row, whose transaction may be waiting for coordinated DDL.
                boolean amidHold = items.getLast().step().after().isCoordinating();
                if (fresh.size() < WORTH_A_PROBE
                        || amidHold
                        || !table.hasIntegerId()
                        || !writer.lockIfVacant(table, fresh)) {
                    known.addAll(fresh);
                }
                writer.lock(table, known, rows::addAll);
            } else {
                pipe.add("SELECT 1 FROM " + table.name().quoted() + " LIMIT 0 FOR UPDATE", none -> {});
            }
        }
    }

    /** Gives each image its slot, and sorts one row for each key by whether the source had it before. */
    private void assign(Table table, List<Item> items, List<Integer> indexes, List<Row> known, List<Row> fresh)
            throws SQLException {
        List<Row> rows = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (int index : indexes) {
            Row before = items.get(index).change().before();
            Row after = items.get(index).change().after();
            if (before != null) {
                rows.add(before);
                places.add(index * 2);
            }
            if (after != null && (before == null || !table.sameKey(before, after))) {
                rows.add(after);
                places.add(index * 2 + 1);
            }
        }
        List<RowKey> digests = keys.of(table, rows);

        for (int i = 0; i < rows.size(); i++) {
            Slot slot = slots.get(digests.get(i));
            if (slot == null) {
                slot = new Slot(table, digests.get(i));
                slots.put(slot.key, slot);
                (places.get(i) % 2 == 0 ? known : fresh).add(rows.get(i));
            }
            images[places.get(i)] = slot;
        }
    }

    /** Once the pipe has been flushed, puts each row that was read into its slot. */
    void fill() throws SQLException {
        for (Map.Entry<Table, List<Row>> entry : found.entrySet()) {
            List<RowKey> digests = keys.of(entry.getKey(), entry.getValue());
            for (int i = 0; i < digests.size(); i++) {
                Slot slot = slots.get(digests.get(i));
                if (slot != null) {
                    slot.row = entry.getValue().get(i);
                }
            }
        }
    }

    @Nullable
    Slot before(int item) {
        return images[item * 2];
    }

    /** Null also if an update keeps its key. */
    @Nullable
    Slot after(int item) {
        return images[item * 2 + 1];
    }
}
