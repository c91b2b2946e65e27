package io.bdrproxy.replicator.link;

import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.value.Decoded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the source's transactions, with what the link is to do about it.
 *
 * @param weight roughly the heap that it holds
 */
record Incoming(Step step, Task task, long weight) {
    /** What the link is to do. */
    sealed interface Task {}

    /** Only the position moves. */
    record Pass() implements Task {}

    /** @param events decoded ahead of time, or null if they are too many to hold */
    record Apply(Content.Writes writes, @Nullable List<Decoded> events) implements Task {}

    /** Run the source's DDL. */
    record Define(Content.Definition definition) implements Task {}

    /** Wait until this site has run the same DDL. */
    record Match(Content.Definition definition, String reason) implements Task {}

    record Refuse(String reason) implements Task {}
}
