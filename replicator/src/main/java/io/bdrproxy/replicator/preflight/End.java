package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Server;

/** One end of a link. */
public record End(String site, Server server) {}
