package io.bdrproxy.replicator.binlog;

/** What a reader of the log meets next. */
public sealed interface Entry permits Entry.Idle, Entry.Rotated, Group {
    /** There is nothing to hand over yet, though the offset may have moved. */
    record Idle() implements Entry {}

    /** A new file has begun, the first one too. */
    record Rotated() implements Entry {}
}
