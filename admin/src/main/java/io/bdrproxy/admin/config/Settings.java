package io.bdrproxy.admin.config;

import io.bdrproxy.cluster.agent.AgentSettings;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.proxy.server.ProxySettings;
import io.bdrproxy.replicator.LinkSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one process is asked to run.
 *
 * @param proxy absent if it is to run no proxy
 * @param http where to serve the probes and metrics, if anywhere
 * @param scratch where links keep what does not fit in memory
 * @param agent absent if it is to look after no server
 */
public record Settings(
        String site,
        @Nullable ProxySettings proxy,
        @Nullable Address http,
        BackendSettings backend,
        DnsSettings dns,
        List<LinkSettings> links,
        Path scratch,
        @Nullable ConsulSettings consul,
        @Nullable AgentSettings agent) {
    /** Reads a YAML file, taking each {@code ${NAME}} from the environment. */
    public static Settings load(Path file, Map<String, String> environment) throws SettingsException {
        return SettingsReader.read(new Section(new Source(file, environment), "", YamlFile.read(file)));
    }
}
