package io.bdrproxy.admin.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.agent.AgentSettings;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.BackendSettings.Verification;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.TextFile;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.proxy.server.ProxySettings;
import io.bdrproxy.proxy.server.ProxySettings.Certificate;
import io.bdrproxy.replicator.LinkSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each key its type, its default and its rules. */
final class SettingsReader {

    private static final Pattern USER = Pattern.compile("\\P{Cntrl}{1,128}");
    static final int MYSQL_PORT = 3306;
    static final String NAME = "1 to 64 letters (A to Z), digits, - and _";
    private static final int MOST_CONNECTIONS = 1_000_000;
    private static final Duration SHORTEST_WAIT = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    private SettingsReader() {}

    static Settings read(Section root) throws SettingsException {
        String site = site(root);
        ConsulSettings consul = root.find("consul", ConsulReader::consul).orElse(null);
        AgentSettings agent = root.find("agent", ConsulReader::agent).orElse(null);
        if (agent != null && consul == null) {
            throw root.required("agent").error("needs consul, through which the agents elect");
        }
        Section own = root.required("backend").section();
        BackendSettings backend = backend(own, site, consul != null);
        if (agent != null && !backend.address().isElected()) {
            throw own.required("address")
                    .error("must be left out with an agent, whose server the cluster document names");
        }
        ProxySettings proxy = proxy(root);
        Address http = root.find("http", value -> value.address(OptionalInt.empty(), "127.0.0.1:6080"))
                .orElse(null);
        if (proxy != null && proxy.listen().equals(backend.address())) {
            throw root.required("listen").error("is the same as backend.address; the proxy needs a port of its own");
        }
        if (proxy != null && proxy.listen().equals(http)) {
            throw root.required("http").error("is the same as listen; each needs a port of its own");
        }
        DnsSettings dns = root.get("dns", SettingsReader::dns, DnsSettings.SYSTEM);
        List<LinkSettings> links = LinksReader.links(root, site, backend, consul != null);
        return new Settings(site, proxy, http, backend, dns, links, LinksReader.scratch(root, links), consul, agent);
    }

    static String site(Section section) throws SettingsException {
        return name(section.required("site"));
    }

    static String name(Value value) throws SettingsException {
        return value.matching(Site.NAME, NAME).group();
    }

    private static @Nullable ProxySettings proxy(Section root) throws SettingsException {
        Certificate tls = root.find("tls", SettingsReader::certificate).orElse(null);
        int maxConnections = ProxySettings.DEFAULT_MAX_CONNECTIONS;
        Duration loginTimeout = ProxySettings.DEFAULT_LOGIN_TIMEOUT;
        Duration holdTimeout = ProxySettings.DEFAULT_HOLD_TIMEOUT;
        Section limits = root.find("limits", Value::section).orElse(null);
        if (limits != null) {
            maxConnections = limits.get("max_connections", value -> value.number(1, MOST_CONNECTIONS), maxConnections);
            loginTimeout = limits.get("login_timeout", SettingsReader::timeout, loginTimeout);
            holdTimeout = limits.get("hold_timeout", SettingsReader::timeout, holdTimeout);
        }
        Optional<Address> listen = root.find("listen", value -> value.address(OptionalInt.empty(), "127.0.0.1:6033"));
        if (listen.isPresent()) {
            return new ProxySettings(
                    listen.get(),
                    tls,
                    maxConnections,
                    loginTimeout,
                    holdTimeout,
                    root.get("accounts", SettingsReader::accounts, Map.of()));
        }
        for (String key : List.of("tls", "limits", "accounts")) {
            if (root.optional(key).isPresent()) {
                throw root.required(key).error("is for the proxy, which runs only if listen is set");
            }
        }
        return null;
    }

    private static Duration timeout(Value value) throws SettingsException {
        return value.duration(SHORTEST_WAIT, LONGEST_WAIT);
    }

    private static Map<String, Password> accounts(Value value) throws SettingsException {
        Map<String, Password> accounts = new HashMap<>();
        for (Value item : value.items("[{user: app, password_file: /run/secrets/app}]")) {
            Section account = item.section();
            if (account.optional("password").isEmpty()
                    && account.optional("password_file").isEmpty()) {
                throw item.error("has an entry with neither password nor password_file; write password: '' for none");
            }
            if (accounts.put(user(account), password(account)) != null) {
                throw account.required("user").error("is the same as in an earlier entry; list each user once");
            }
        }
        return Map.copyOf(accounts);
    }

    private static DnsSettings dns(Value value) throws SettingsException {
        Value list = value.section().required("servers");
        List<InetSocketAddress> servers = new ArrayList<>();
        for (Value item : list.items("[10.0.0.2, 127.0.0.1:5353]")) {
            servers.add(item.address(OptionalInt.of(DnsSettings.PORT), "127.0.0.1:5353")
                    .literal()
                    .orElseThrow(() -> item.error("must hold IP addresses, since a name cannot be looked up yet")));
        }
        if (servers.isEmpty()) {
            throw list.error("is empty; leave dns out to use the system's name servers");
        }
        return new DnsSettings(List.copyOf(servers));
    }

    private static String user(Section account) throws SettingsException {
        return account.required("user").matching(USER, "an account's user name").group();
    }

    private static Certificate certificate(Value value) throws SettingsException {
        Section tls = value.section();
        return new Certificate(readableFile(tls.required("certificate")), readableFile(tls.required("key")));
    }

    static BackendSettings backend(Section backend, String site, boolean hasConsul) throws SettingsException {
        return new BackendSettings(
                hasConsul && backend.optional("address").isEmpty()
                        ? Address.elected(site)
                        : backend.required("address").address(OptionalInt.of(MYSQL_PORT), "db.example:3306"),
                user(backend),
                password(backend),
                backend.find("tls", SettingsReader::verification).orElse(null));
    }

    private static Password password(Section section) throws SettingsException {
        return secret(section, "password");
    }

    /** The key's value, or the content of the file that its twin names. */
    static Password secret(Section section, String key) throws SettingsException {
        Optional<Value> file = section.optional(key + "_file");
        if (file.isEmpty()) {
            return Password.of(section.get(key, Value::text, ""));
        }
        if (section.optional(key).isPresent()) {
            throw file.get().error("and " + key + " are both given; keep one");
        }
        Password password = Password.fromFile(file.get().file());
        try {
            password.read();
        } catch (IOException failure) {
            throw unusable(file.get(), failure);
        }
        return password;
    }

    private static Verification verification(Value value) throws SettingsException {
        Section tls = value.section();
        return new Verification(authority(tls), tls.get("verify_name", Value::flag, true));
    }

    static Path authority(Section tls) throws SettingsException {
        Value ca = tls.required("ca");
        if (!holdsCertificates(content(ca))) {
            throw ca.error("cannot be used: " + ca.file() + " is not a PEM file of certificates");
        }
        return ca.file();
    }

    private static boolean holdsCertificates(String pem) {
        try {
            return !CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
                    .isEmpty();
        } catch (CertificateException malformed) {
            return false;
        }
    }

    private static Path readableFile(Value value) throws SettingsException {
        content(value);
        return value.file();
    }

    private static String content(Value value) throws SettingsException {
        try {
            return TextFile.read(value.file());
        } catch (IOException failure) {
            throw unusable(value, failure);
        }
    }

    private static SettingsException unusable(Value value, IOException failure) {
        return value.error("cannot be used: " + failure.getMessage());
    }
}
