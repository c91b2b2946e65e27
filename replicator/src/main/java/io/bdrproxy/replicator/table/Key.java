package io.bdrproxy.replicator.table;

import java.util.List;

/**
 * The unique index that identifies a table's rows.
 *
 * @param usable false if it is hidden from the optimiser
 */
public record Key(String index, List<Part> parts, boolean usable) {
    /** A column, and how many of its characters count; 0 means all. */
    public record Part(Column column, int prefix) {}

    public boolean isPrimary() {
        return index.equals("PRIMARY");
    }
}
