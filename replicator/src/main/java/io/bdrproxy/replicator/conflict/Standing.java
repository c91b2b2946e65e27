package io.bdrproxy.replicator.conflict;

import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Version;
import org.jspecify.annotations.Nullable;

/** How an incoming write stands to the one that the target has for that row. */
public enum Standing {
    /** It was made knowing the other, so the row must be as its image before says. */
    FOLLOWS,
    /** Neither knew of the other, and it is the later. */
    WINS,
    LOSES;

    /** The source's state is the one in which it wrote. */
    public static Standing of(Version incoming, SiteState source, @Nullable Latest latest) {
        if (latest == null || latest.version().site().equals(incoming.site()) || source.hasSeen(latest.version())) {
            return FOLLOWS;
        }
        return incoming.compareTo(latest.version()) > 0 ? WINS : LOSES;
    }
}
