package io.bdrproxy.replicator.binlog;

/** One step of a transaction. */
public sealed interface Event permits Rows, LoggedStatement, Event.Unknown {
    /** An event that may change data, and that cannot be read. The description names it, and any setting behind it. */
    record Unknown(String description) implements Event {}
}
