package io.bdrproxy.plugin;

import java.util.List;
import java.util.Optional;

/**
 * DDL that the link has applied, or has failed to.
 *
 * @param schema the statement's default schema, or the empty string
 * @param statement as the source logged it
 * @param sqlMode in which it is read, and in which DDL that replaces it runs
 * @param replacedBy what ran in its place, if it was replaced
 */
public record DdlResult(
        Origin origin,
        String schema,
        String statement,
        String sqlMode,
        List<String> replacedBy,
        Optional<Failure> failure,
        TargetDatabase target) {}
