package io.bdrproxy.replicator;

import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.replicator.plugin.PluginSettings;
import java.util.List;

/**
 * One entry of {@code links}.
 *
 * @param site the source
 * @param source how to reach its database
 * @param replicaOnly whether a server that takes writes is never read
 * @param tables those that the link carries
 * @param lastWriterWins those in which two inserts of one integer id are two versions of one row
 * @param shipsAllDdl whether the link serves a migration: it is one-way, and its source needs no proxy and no {@code _bdr}
 */
public record LinkSettings(
        String site,
        BackendSettings source,
        boolean replicaOnly,
        TableFilter tables,
        TableFilter lastWriterWins,
        boolean shipsAllDdl,
        List<PluginSettings> plugins) {}
