package io.bdrproxy.replicator.apply;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.conflict.Latest;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.conflict.Standing;
import io.bdrproxy.replicator.fold.SiteState;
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
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the children whose parent was deleted and inserted again, as by REPLACE, before the source knew. The foreign key
 * would let such a child in here, while at the source the delete cascades into it.
 */
final class ReplacedParents {
    private record Replaced(Table parent, Row key, String site) {
        String describe() {
            return "refers to the row " + parent.describeKey(key) + " of " + parent + ", which " + site
                    + " removed meanwhile, and whose key was given to another row. At the source that removal cascades into it, unless that is MySQL 9.6 or later";
        }
    }

    private final List<Item> items;
    private final Keys keys;
    private final LocalWrites local;
    private final Map<Integer, Replaced> found = new HashMap<>();

    /** The reader behind {@code local} must have reached the end of the log. */
    ReplacedParents(List<Item> items, Destinations destinations, Keys keys, RowWriter writer, LocalWrites local)
            throws SQLException, Stop {
        this.items = items;
        this.keys = keys;
        this.local = local;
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
                    requireKnown(children.getValue(), reference, parent, writer);
                } else if (parent != null && (local.hasRefilledKeys() || parent.isCascadedInto())) {
                    find(children.getValue(), reference, parent);
                }
            }
        }
    }

    private void find(List<Integer> children, Reference reference, Table parent) throws SQLException {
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
            int place = places.get(i);
            replaced(items.get(place), parent, rows.get(i), digests.get(i), parent.isCascadedInto())
                    .ifPresent(replaced -> found.put(place, replaced));
        }
    }

    /**
     * Where only the server can say which rows are the parents. It goes by what the first child's writer had seen, which
     * is exact once a failing run has been cut down to one transaction.
     */
    private void requireKnown(List<Integer> children, Reference reference, Table parent, RowWriter writer)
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
            Optional<Replaced> replaced = replaced(first, parent, parents.get(i), digests.get(i), true);
            if (replaced.isPresent()) {
                throw new Stop(
                        "a row of " + first.table() + " " + replaced.get().describe());
            }
        }
    }

    /** @param unlogged whether the log may show no removal under this key, only a row there that the source never knew */
    private Optional<Replaced> replaced(Item child, Table parent, Row row, RowKey key, boolean unlogged) {
        SiteState seen = child.step().after();
        Optional<Latest> newcomer =
                Optional.ofNullable(unlogged ? local.latest(key) : null).filter(present -> present.isNewTo(seen));
        return Stream.concat(Optional.ofNullable(local.latest(key.refilled())).stream(), newcomer.stream())
                .filter(removal -> Standing.of(child.version(), seen, removal) != Standing.FOLLOWS)
                .findFirst()
                .map(removal -> new Replaced(parent, row, removal.version().site()));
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
