package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.link.LinkState;

/**
 * A link as this process last saw it. The counts are this process's own.
 *
 * @param working whether this copy of the link is the one that applies
 * @param lagSeconds NaN while it is not known
 * @param secondsBeforePurge until the source may purge a log that the link needs: infinite if it never does, and NaN
 *     while it is not known
 */
public record LinkStatus(
        String source,
        LinkState state,
        boolean working,
        boolean positioned,
        double lagSeconds,
        long transactions,
        long rows,
        long conflicts,
        double secondsBeforePurge) {}
