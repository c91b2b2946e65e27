package io.bdrproxy.replicator.conflict;

import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Version;
import org.jspecify.annotations.Nullable;

/**
 * The write that stands for a row, which may be its deletion.
 *
 * @param insertedAt the clock at which the same site inserted the row, or 0
 */
public record Latest(Version version, long insertedAt) {
    /** After one more write, which changes nothing unless it is later. A transaction's first write to a row counts. */
    static Latest merge(@Nullable Latest old, Version version, boolean inserts) {
        if (old != null && old.version.compareTo(version) >= 0) {
            return old;
        }
        boolean sameSite = old != null && old.version.site().equals(version.site());
        return new Latest(version, inserts ? version.clock() : old != null && sameSite ? old.insertedAt : 0);
    }

    /** Whether the row is one that a site in that state had never heard of. */
    public boolean isNewTo(SiteState state) {
        return insertedAt != 0 && !state.hasSeen(new Version(insertedAt, version.site()));
    }
}
