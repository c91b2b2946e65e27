package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.replicator.TableFilter;
import java.net.InetSocketAddress;

/**
 * A site to compare, at one of its servers.
 *
 * @param tables those that the link between it and the first site carries; all for the first site itself
 */
public record Member(String site, BackendSettings settings, InetSocketAddress server, TableFilter tables) {}
