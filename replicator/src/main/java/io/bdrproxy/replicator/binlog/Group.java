package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.gtid.Gtid;

/**
 * All that the log holds under one GTID. Whoever receives it closes the body.
 *
 * @param committedMicros when it was first committed, the same in a replica's log. On MariaDB that is the second in which its
 *     last write began
 * @param xid as XA statements spell it; empty if the ending is COMMIT
 */
public record Group(Gtid gtid, long serverId, long committedMicros, Ending ending, String xid, Body body)
        implements Entry {}
