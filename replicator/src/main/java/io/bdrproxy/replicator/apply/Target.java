package io.bdrproxy.replicator.apply;

import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.checkpoint.OwnRow;
import io.bdrproxy.replicator.write.Pipe;

/**
 * The site that a link writes to, over one connection.
 *
 * @param login opens another connection to the same server
 */
public record Target(String site, String serviceUser, ServiceLogin login, Pipe pipe, OwnRow row) {}
