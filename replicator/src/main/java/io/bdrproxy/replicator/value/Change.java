package io.bdrproxy.replicator.value;

import org.jspecify.annotations.Nullable;

/** What happened to one row. An insert has no image before, and a delete none after. */
public record Change(@Nullable Row before, @Nullable Row after) {}
