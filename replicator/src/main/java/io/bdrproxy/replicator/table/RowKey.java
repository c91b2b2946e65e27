package io.bdrproxy.replicator.table;

/** A 128-bit digest of a table's name and a row's key. Keys that the table's collations call equal have one digest. */
public record RowKey(long high, long low) {}
