package io.bdrproxy.replicator.verify;

import java.util.List;
import java.util.Map;

/** What one look at a row came to. */
sealed interface Verdict {
    record Equal() implements Verdict {}

    /** A doubt is hopeless if only the operator can end it. */
    record Open(String reason, boolean hopeless) implements Verdict {}

    /**
     * A difference that was seen twice.
     *
     * @param blocks empty if no write to the row is on its way
     * @param writers how many sites have writes to the row on their way
     */
    record Different(Suspect row, Map<Party, Reading> readings, List<Block> blocks, long writers) implements Verdict {}

    /** A link that will not find the row as it expects it, which is as its source had it at the link's position. */
    record Block(Lane lane, Trail.Writes writes, Reading expected) {}
}
