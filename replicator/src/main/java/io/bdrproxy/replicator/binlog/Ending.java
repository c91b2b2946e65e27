package io.bdrproxy.replicator.binlog;

/** How a group of events ends. */
public enum Ending {
    /** Also XA COMMIT ONE PHASE, a statement that stands alone, and a rollback, whose rows are gone. */
    COMMIT,
    XA_PREPARE,
    XA_COMMIT,
    XA_ROLLBACK
}
