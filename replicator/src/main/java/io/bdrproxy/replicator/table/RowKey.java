package io.bdrproxy.replicator.table;

/** A 128-bit digest of a table's name and a row's key. Keys that the table's collations call equal have one digest. */
public record RowKey(long high, long low) {
    /** Stands for the write that took the row from this key, and so cascaded into its children. */
    public RowKey vacated() {
        return new RowKey(high, ~low);
    }

    /** Stands for that same write, once another row has taken the key. */
    public RowKey refilled() {
        return new RowKey(~high, low);
    }
}
