package io.bdrproxy.replicator.fold;

import io.bdrproxy.cluster.link.LinkRow;

/**
 * How far a site's link from another has got, by the other's clock.
 *
 * @param clock every write up to this has been dealt with
 * @param applied the last of them that the link carried, on which later writes may depend
 * @param defined the last DDL that it ran. DDL commits by itself, so clients can use it before it counts as applied
 */
public record Progress(long incarnation, long clock, long applied, long defined) {
    public static Progress of(LinkRow row) {
        return new Progress(row.incarnation(), row.clock(), row.applied(), 0);
    }

    /** What another site must have before it takes the site's next write. */
    public long needed() {
        return Math.max(applied, defined);
    }

    Progress defining(long ddlClock) {
        return new Progress(incarnation, clock, applied, ddlClock);
    }

    /** The link's row does not say what it has defined. */
    Progress following(Progress earlier) {
        return incarnation == earlier.incarnation ? defining(earlier.defined) : this;
    }
}
