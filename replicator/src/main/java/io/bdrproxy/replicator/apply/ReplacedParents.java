package io.bdrproxy.replicator.apply;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.conflict.Latest;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.conflict.Standing;
import io.bdrproxy.replicator.table.Keys;
import io.bdrproxy.replicator.table.Reference;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.RowWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the children whose parent was deleted and inserted again, as by REPLACE, before the source knew. The foreign key
 * would let such a child in here, while at the source the delete cascades into it.
 */
final class ReplacedParents {
    private record Replaced(Table parent, Row key, String site) {
        String describe() {
            return "refers to the row " + parent.describeKey(key) + " of " + parent + ", which " + site
                    + " removed meanwhile, and whose key was given to another row. At the source that removal cascades into it";
        }
    }

    private final List<Item> items;
    private final Map<Integer, Replaced> found = new HashMap<>();

    /** The reader behind {@code local} must have reached the end of the log. */
    ReplacedParents(List<Item> items, Destinations destinations, Keys keys, RowWriter writer, LocalWrites local)
            throws SQLException, Stop {
        this.items = items;
        Map<Table, List<Integer>> byTable = new HashMap<>();
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i).change().after() != null && items.get(i).table().isCascadedInto()) {
                byTable.computeIfAbsent(items.get(i).table(), absent -> new ArrayList<>())
                        .add(i);
            }
        }
        for (Map.Entry<Table, List<Integer>> children : byTable.entrySet()) {
            for (Reference reference : children.getKey().cascadingReferences()) {
                Table parent = destinations
                        .table(reference.parent())
                        .filter(Table::hasKey)
                        .orElse(null);
                if (parent != null && !reference.namesKeyOf(parent)) {
                    requireKnown(children.getValue(), reference, parent, keys, writer, local);
                } else if (parent != null && (local.hasRefilledKeys() || parent.isCascadedInto())) {
                    find(children.getValue(), reference, parent, keys, local);
                }
            }
        }
    }

    private void find(List<Integer> children, Reference reference, Table parent, Keys keys, LocalWrites local)
            throws SQLException {
        List<Integer> places = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        for (int child : children) {
            reference
                    .keyIn(parent, requireNonNull(items.get(child).change().after()))
                    .ifPresent(row -> {
                        places.add(child);
                        rows.add(row);
                    });
        }
        List<RowKey> digests = keys.of(parent, rows);
        for (int i = 0; i < rows.size(); i++) {
            Item item = items.get(places.get(i));
            Latest removal = local.latest(digests.get(i).refilled());
            if (removal == null && parent.isCascadedInto()) {
                // The log does not show a cascade that took the parent, only that the source knew another row under its
                // key.
                Latest present = local.latest(digests.get(i));
                removal = present != null && present.isNewTo(item.step().after()) ? present : null;
            }
            if (removal != null && Standing.of(item.version(), item.step().after(), removal) != Standing.FOLLOWS) {
                found.put(
                        places.get(i),
                        new Replaced(parent, rows.get(i), removal.version().site()));
            }
        }
    }

    /**
     * Where only the server can say which rows are the parents. It goes by what the first child's writer had seen, which
     * is exact once a failing run has been cut down to one transaction.
     */
    private void requireKnown(
            List<Integer> children, Reference reference, Table parent, Keys keys, RowWriter writer, LocalWrites local)
            throws SQLException, Stop {
        Item first = items.get(children.getFirst());
        List<Row> parents = writer.parentsOf(
                parent,
                reference,
                children.stream()
                        .map(child -> requireNonNull(items.get(child).change().after()))
                        .toList());
        List<RowKey> digests = keys.of(parent, parents);
        for (int i = 0; i < parents.size(); i++) {
            Latest present = local.latest(digests.get(i));
            Latest removal = present != null && present.isNewTo(first.step().after())
                    ? present
                    : local.latest(digests.get(i).refilled());
            if (removal != null && Standing.of(first.version(), first.step().after(), removal) != Standing.FOLLOWS) {
                throw new Stop("a row of " + first.table() + " "
                        + new Replaced(parent, parents.get(i), removal.version().site()).describe());
            }
        }
    }

    /** For a change that is to be applied. */
    void requireNone(int place) throws Halt {
        Replaced replaced = found.get(place);
        if (replaced != null) {
            Item item = items.get(place);
            throw Resolver.halt(item, requireNonNull(item.change().after()), replaced.describe());
        }
    }
}
