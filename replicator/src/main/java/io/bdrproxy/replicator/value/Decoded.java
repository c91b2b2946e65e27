package io.bdrproxy.replicator.value;

import io.bdrproxy.replicator.Stop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one event, in the layout that they were logged in. */
public record Decoded(Layout layout, List<Change> changes, boolean checksForeignKeys) {

    /** Stops unless every image holds every column. */
    public void requireWhole() throws Stop {
        for (Change change : changes) {
            requireWhole(change.before(), false);
            requireWhole(change.after(), change.before() != null);
        }
    }

    private void requireWhole(@Nullable Row row, boolean updated) throws Stop {
        for (int i = 0; row != null && i < row.size(); i++) {
            if (row.isAbsent(i)) {
                Layout.Field field = layout.fields().get(i);
                boolean difference = updated && field.type().kind() == Kind.JSON;
                throw new Stop("a row of " + layout.name() + " was logged without the whole value of " + field.name()
                        + "; every session that writes needs binlog_row_image = FULL"
                        + (difference ? " and binlog_row_value_options = ''" : ""));
            }
        }
    }

    /** Roughly how much of the heap the rows take. */
    public long bytes() {
        long total = 0;
        for (Change change : changes) {
            total += bytes(change.before()) + bytes(change.after());
        }
        return total;
    }

    private static long bytes(@Nullable Row row) {
        return row == null ? 0 : row.bytes();
    }
}
