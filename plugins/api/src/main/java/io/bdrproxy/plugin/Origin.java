package io.bdrproxy.plugin;

import java.time.Instant;

/**
 * A transaction at its source.
 *
 * @param position its GTID
 */
public record Origin(String site, String position, Instant committedAt) {
    /** The same each time that the transaction is delivered, and never that of another. */
    public String id() {
        return site + "/" + position;
    }
}
