package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.gtid.Gtid;

/**
 * All that the log holds under one GTID. Whoever receives it closes the body.
 *
 * @param committedMicros when it was first committed, which a replica's log keeps. MariaDB has whole seconds only
 * @param xid as XA statements spell it; empty if the ending is COMMIT
 */
public record Group(Gtid gtid, long serverId, long committedMicros, Ending ending, String xid, Body body)
        implements Entry {}
