package io.bdrproxy.plugin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row. An image has a value for each of the table's columns, of the class that {@link
 * TableShape.Column} gives, or null.
 *
 * @param index its place in its transaction, from 0
 * @param before null for an insert
 * @param after null for a delete
 */
public record RowChange(
        Origin origin,
        int index,
        TableShape table,
        @Nullable List<@Nullable Object> before,
        @Nullable List<@Nullable Object> after) {

    /** The same each time that the change is delivered, and never that of another. */
    public String id() {
        return origin.id() + "/" + index;
    }
}
