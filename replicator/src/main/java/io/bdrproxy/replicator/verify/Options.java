package io.bdrproxy.replicator.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to compare, and what to do about it.
 *
 * @param tables patterns as for a link's {@code include}; empty for all
 * @param connections how many checksums each server computes at a time
 * @param patience how long to wait for links to carry the writes to a batch of rows
 * @param right the site from which to plan a repair, if any
 * @param apply whether to carry that plan out
 */
public record Options(
        List<String> tables,
        boolean rowsOnly,
        int connections,
        Duration patience,
        @Nullable String right,
        boolean apply,
        Path scratch) {}
