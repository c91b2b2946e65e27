package io.bdrproxy.replicator.checkpoint;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.replicator.fold.SiteState;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The committed transactions that plugins may not have heard of. After a crash they are read from the source again.
 *
 * @param from the state from which to read
 * @param told the transactions before them
 * @param exceptions by GTID, those that were not applied as the source logged them
 */
public record Untold(SiteState from, GtidPosition told, Map<String, Outcome> exceptions) {
    /**
     * What became of a transaction.
     *
     * @param leftOut in Base64, two bits for each change: whether its image before, and its image after, had no effect
     * @param replacedBy what ran in place of all of it: nothing for a skip, and null if it was applied
     */
    public record Outcome(String leftOut, @Nullable List<String> replacedBy) {
        public static final Outcome APPLIED = new Outcome("", null);

        public static Outcome without(BitSet changes) {
            return new Outcome(Base64.getEncoder().encodeToString(changes.toByteArray()), null);
        }

        public BitSet changesLeftOut() {
            return BitSet.valueOf(Base64.getDecoder().decode(leftOut));
        }
    }

    /** What follows a checkpoint. */
    public static Untold after(Checkpoint checkpoint, Map<String, Outcome> exceptions) {
        return new Untold(checkpoint.readFrom(), checkpoint.source().position(), exceptions);
    }

    public static @Nullable Untold join(@Nullable Untold earlier, @Nullable Untold later) {
        if (earlier == null || later == null) {
            return earlier == null ? later : earlier;
        }
        Map<String, Outcome> both = new HashMap<>(earlier.exceptions);
        both.putAll(later.exceptions);
        return new Untold(earlier.from, earlier.told, both);
    }
}
