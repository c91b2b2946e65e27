package io.bdrproxy.replicator;

import io.bdrproxy.cluster.service.BackendSettings;

/**
 * One entry of {@code links}.
 *
 * @param site the source
 * @param source how to reach its database
 * @param replicaOnly whether a server that takes writes is never read
 * @param tables those that the link carries
 * @param lastWriterWins those in which two inserts of one integer id are two versions of one row
 */
public record LinkSettings(
        String site, BackendSettings source, boolean replicaOnly, TableFilter tables, TableFilter lastWriterWins) {}
