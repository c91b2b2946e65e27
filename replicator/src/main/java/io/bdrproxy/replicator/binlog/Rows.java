package io.bdrproxy.replicator.binlog;

import java.nio.ByteBuffer;

/**
 * Changes of one kind to rows of one table, still encoded.
 *
 * @param flags the event's own
 * @param body uncompressed, from the count of columns on, without a checksum. Nobody changes the bytes
 */
public record Rows(TableMap table, Kind kind, int flags, ByteBuffer body) implements Event {
    static final int ENDS_STATEMENT = 1;
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final int CASCADES_ARE_LOGGED = 16;

    /** What the images are. */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        /** An update whose JSON values may be differences. */
        PARTIAL_UPDATE
    }

    /**
     * Whether the target is to check foreign keys, and cascade. MySQL 9.6 logs cascaded rows itself, as unchecked. Its
     * REPLACE keeps the children of a value that the new row has too, so a delete amid a statement must not cascade.
     */
    public boolean checksForeignKeys() {
        boolean mayBeReplaced =
                kind == Kind.DELETE && (flags & (CASCADES_ARE_LOGGED | ENDS_STATEMENT)) == CASCADES_ARE_LOGGED;
        return (flags & NO_FOREIGN_KEY_CHECKS) == 0 && !mayBeReplaced;
    }
}
