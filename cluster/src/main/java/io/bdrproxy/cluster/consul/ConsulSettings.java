package io.bdrproxy.cluster.consul;

import io.bdrproxy.cluster.election.ClusterDocument;
import io.bdrproxy.cluster.service.Password;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Consul, and where the cluster's keys are.
 *
 * @param addresses tried in turn
 * @param ca a PEM file of the authorities for HTTPS, in place of the system's
 * @param root {@code kv_prefix} and {@code cluster}, with a slash after each
 */
public record ConsulSettings(
        List<URI> addresses,
        Password token,
        @Nullable Path ca,
        String root,
        Duration sessionTtl,
        ClusterDocument.Format format) {
    public static final Duration DEFAULT_TTL = Duration.ofSeconds(15);

    /** How long after asking Consul an agent may count on its session. The rest of the TTL is for the fence. */
    public Duration lease() {
        return sessionTtl.multipliedBy(2).dividedBy(3);
    }

    public String documentKey() {
        return root + "config";
    }

    /** The last valid document, for a process that starts while the operator's is not. */
    public String documentInForceKey() {
        return documentKey() + "-in-force";
    }

    String siteKeys(String site) {
        return root + "sites/" + site + "/";
    }

    public String mandateKey(String site) {
        return siteKeys(site) + "master";
    }

    public String reportKey(String site, String server) {
        return siteKeys(site) + "servers/" + server;
    }
}
