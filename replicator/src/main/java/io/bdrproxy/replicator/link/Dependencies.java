package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.replicator.fold.Progress;
import io.bdrproxy.replicator.fold.SiteState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a row from overtaking the DDL or the parent row that it depends on, which a third site may have written. */
final class Dependencies {
    private Dependencies() {}

    /** What the source had applied when it wrote, and this site lacks, as a sentence; empty if there is nothing. */
    static Optional<String> awaited(SiteState source, String site, List<LinkRow> siblings) {
        for (Map.Entry<String, Progress> peer : source.peers().entrySet()) {
            String third = peer.getKey();
            long needed = peer.getValue().needed();
            if (third.equals(site) || needed == 0) {
                continue;
            }
            LinkRow own = null;
            for (LinkRow sibling : siblings) {
                own = sibling.source().equals(third) ? sibling : own;
            }
            if (own == null) {
                return Optional.of("Waiting for changes from " + third
                        + ", which the source has applied, but this site has no link from it. Add one,"
                        + " or run ADMIN REMOVE BDR SITE " + third + " if it is gone for good.");
            }
            if (!own.removed() && own.clock() < needed) {
                return Optional.of("Waiting for the link from " + third
                        + ", whose changes the source had before it wrote the next transaction.");
            }
        }
        return Optional.empty();
    }
}
