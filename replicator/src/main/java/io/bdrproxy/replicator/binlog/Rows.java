package io.bdrproxy.replicator.binlog;

import java.nio.ByteBuffer;

/**
 * Changes of one kind to rows of one table, still encoded.
 *
 * @param flags the event's own
 * @param body uncompressed, from the count of columns on, without a checksum. Nobody changes the bytes
 */
public record Rows(TableMap table, Kind kind, int flags, ByteBuffer body) implements Event {
    private static final int NO_FOREIGN_KEY_CHECKS = 2;

    /** What the images are. */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        /** An update whose JSON values may be differences. */
        PARTIAL_UPDATE
    }

    public boolean checksForeignKeys() {
        return (flags & NO_FOREIGN_KEY_CHECKS) == 0;
    }
}
