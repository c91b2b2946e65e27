package io.bdrproxy.replicator.verify;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A row that looked different, which it may only be for a moment.
 *
 * @param image at least its key
 * @param hash for a table with no key, {@link Checksums#ofRow}, if a site has been seen to have the row
 * @param whole else the row, in the columns of the first site
 */
record Suspect(
        RowKey key,
        Row image,
        @Nullable String hash,
        @Nullable Row whole) {
    @FunctionalInterface
    interface Sink {
        void accept(Suspect suspect) throws SQLException, Stop;
    }
}
