package io.bdrproxy.replicator.fold;

import io.bdrproxy.cluster.link.LinkRow;

/**
 * How far a site's link from another has got, by the other's clock.
 *
 * @param clock every write up to this has been dealt with
 * @param applied the last of them that the link carried, on which later writes may depend
 */
public record Progress(long incarnation, long clock, long applied) {
    public static Progress of(LinkRow row) {
        return new Progress(row.incarnation(), row.clock(), row.applied());
    }
}
