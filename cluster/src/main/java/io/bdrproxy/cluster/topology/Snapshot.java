package io.bdrproxy.cluster.topology;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Which server to use, and how.
 *
 * @param generation goes up each time that a server, a different or a former one, is taken into use
 * @param server null only before the first one
 * @param reason a sentence fit for a client's error
 */
public record Snapshot(long generation, @Nullable InetSocketAddress server, Access access, String reason) {}
