package io.bdrproxy.replicator.apply;

import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import org.jspecify.annotations.Nullable;

/** One key of one table, and the row that it holds after the changes planned so far. */
final class Slot {
    final Table table;
    final RowKey key;

    @Nullable
    Row row;

    /** The planned write that leaves {@link #row} here, into which a later change may be folded. */
    Plan.@Nullable Write last;

    Slot(Table table, RowKey key) {
        this.table = table;
        this.key = key;
    }
}
