package io.bdrproxy.admin.config;

import io.bdrproxy.cluster.agent.AgentSettings;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.service.Password;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code consul} and {@code agent}. */
final class ConsulReader {
    private static final Pattern ADDRESS = Pattern.compile(
            "(?i)(?:(https?)://)?(\\[[0-9a-f:.]{2,45}]|[a-z0-9](?:[a-z0-9.-]{0,252}[a-z0-9.])?)(?::(\\d{1,5}))?/?");
    private static final Pattern PREFIX = Pattern.compile("/?([\\w-][\\w.-]{0,63}(?:/[\\w-][\\w.-]{0,63}){0,7})/?");
    private static final String EXAMPLE = "http://127.0.0.1:8500";

    private ConsulReader() {}

    static ConsulSettings consul(Value value) throws SettingsException {
        Section consul = value.section();
        Value list = consul.required("addresses");
        Path ca = consul.find("tls", tls -> SettingsReader.authority(tls.section()))
                .orElse(null);
        Password token = SettingsReader.secret(consul, "token");
        boolean hasToken = consul.optional("token").isPresent()
                || consul.optional("token_file").isPresent();
        List<URI> addresses = new ArrayList<>();
        for (Value item : list.items("[" + EXAMPLE + "]")) {
            URI address = address(item, ca != null);
            if (ca != null && !address.getScheme().equals("https")) {
                throw item.error("must begin with https://, since consul.tls is set");
            }
            if (hasToken && ca == null && !item.text().contains("://") && !isThisHost(address.getHost())) {
                throw item.error(
                        "must begin with https://, or with http:// if the token may cross the network unencrypted");
            }
            addresses.add(address);
        }
        if (addresses.isEmpty()) {
            throw list.error("is empty; give at least one, such as " + EXAMPLE);
        }
        String prefix = consul.get(
                "kv_prefix",
                key -> key.matching(PREFIX, "a path of letters, digits, - and _, such as bdr")
                        .group(1),
                "bdr");
        return new ConsulSettings(
                List.copyOf(addresses),
                token,
                ca,
                prefix + "/" + SettingsReader.name(consul.required("cluster")) + "/",
                consul.get("session_ttl", ConsulReader::ttl, ConsulSettings.DEFAULT_TTL),
                new DocumentFormat());
    }

    private static boolean isThisHost(String host) {
        return host.matches("(?i)localhost|127(\\.\\d+){3}|\\[::1]");
    }

    private static Duration ttl(Value value) throws SettingsException {
        return Duration.ofSeconds(
                value.duration(Duration.ofSeconds(10), Duration.ofDays(1)).toSeconds());
    }

    private static URI address(Value item, boolean secure) throws SettingsException {
        String expected = "a URL with no path and no password, such as " + EXAMPLE;
        Matcher parts = item.matching(ADDRESS, expected);
        String scheme = parts.group(1) == null
                ? secure ? "https" : "http"
                : parts.group(1).toLowerCase(Locale.ROOT);
        int port = parts.group(3) != null ? Integer.parseInt(parts.group(3)) : parts.group(1) == null ? 8500 : -1;
        try {
            if (port != 0 && port <= 65_535) {
                return new URI(scheme, null, parts.group(2), port, null, null, null);
            }
        } catch (URISyntaxException malformed) {
            // The same complaint as for a wrong port.
        }
        throw item.error("must be " + expected);
    }

    static AgentSettings agent(Value value) throws SettingsException {
        Section agent = value.section();
        return new AgentSettings(
                SettingsReader.name(agent.required("server")), agent.get("automaster", Value::flag, true));
    }
}
