package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.proxy.server.ProxySettings;
import io.bdrproxy.proxy.tls.ServerCertificate;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.plugin.PluginSettings;
import io.bdrproxy.replicator.plugin.Plugins;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Runs every check, as the service account. */
public final class Check {
    /** Access denied, with and without a password; and no account at all for our host. */
    private static final Set<Integer> NO_SUCH_LOGIN = Set.of(1045, 1698, 1130);

    /** For an unknown account MySQL 8.4 pretends to use some plugin, which may be one that it has not loaded. */
    private static final int PLUGIN_NOT_LOADED = 1524;

    private static final int OLDEST_MYSQL = 80000;
    private static final int OLDEST_MARIADB = 100600;

    private static final String KEYS = "backend.";

    private Check() {}

    public static Report run(Settings settings) {
        var report = new Report();
        report.ok("the settings of site " + settings.site() + " are valid");
        checkCertificate(settings, report);
        checkPlugins(settings, report);
        ConsulSettings consul = settings.consul();
        try (Cluster cluster = consul == null ? null : Cluster.open(consul)) {
            if (cluster == null || ElectionCheck.run(settings, cluster, report)) {
                var finder = new ServerFinder(settings.dns(), cluster, report);
                finder.find(settings.backend(), settings.site(), KEYS)
                        .ifPresent(address -> checkBackend(settings, address, finder, report));
            }
        }
        return report;
    }

    private static void checkBackend(Settings settings, InetSocketAddress address, ServerFinder finder, Report report) {
        BackendSettings backend = settings.backend();
        try (Connection connection = new ServiceLogin(backend, address).getConnection()) {
            checkServer(settings, address, new Server(connection), finder, report);
        } catch (SQLException failure) {
            String cannot = cannotUse(backend, failure);
            if (isNoSuchLogin(failure)) {
                GrantCheck.reportNoAccount(cannot, backend.user(), "%", report);
            } else {
                report.add(PROBLEM, cannot + ". " + advice(backend, KEYS, failure), List.of());
            }
        }
    }

    static boolean isNoSuchLogin(SQLException failure) {
        return NO_SUCH_LOGIN.contains(failure.getErrorCode()) || failure.getErrorCode() == PLUGIN_NOT_LOADED;
    }

    static String cannotUse(BackendSettings server, SQLException failure) {
        return "cannot use " + server.address() + " as " + server.user() + ": " + Queries.describe(failure)
                + (failure.getErrorCode() == PLUGIN_NOT_LOADED
                        ? " (the account is missing, or must be altered to use caching_sha2_password)"
                        : "");
    }

    /** @param keys what comes before the name of one of that server's settings */
    static String advice(BackendSettings backend, String keys, SQLException failure) {
        if (failure.getErrorCode() > 0) {
            return "The server sent this error, so mend it there.";
        }
        return "Check that the server is up and that " + keys + "address is right"
                + (backend.tls() == null
                        ? "."
                        : "; that it has TLS, with a certificate signed by " + keys + "tls.ca; and that the certificate"
                                + " names that host, or else set " + keys + "tls.verify_name to false.");
    }

    private static void checkCertificate(Settings settings, Report report) {
        ProxySettings proxy = settings.proxy();
        ProxySettings.Certificate certificate = proxy == null ? null : proxy.tls();
        if (certificate == null) {
            return;
        }
        try {
            ServerCertificate.validate(certificate);
            report.ok("the certificate for clients and its key can be used");
        } catch (IOException failure) {
            report.add(PROBLEM, String.valueOf(failure.getMessage()), List.of());
        }
    }

    private static void checkPlugins(Settings settings, Report report) {
        for (LinkSettings link : settings.links()) {
            for (PluginSettings plugin : link.plugins()) {
                try (var plugins = new Plugins(link.site(), List.of(plugin))) {
                    plugins.load(settings.site());
                    report.ok(plugin + " of the link from " + link.site() + " loads, and takes its settings");
                } catch (IOException failure) {
                    report.add(PROBLEM, String.valueOf(failure.getMessage()), List.of());
                }
            }
        }
    }

    /** Reports the login, and returns whether the server is supported. */
    static boolean greet(
            String prefix,
            BackendSettings backend,
            String authorityKey,
            InetSocketAddress address,
            Server server,
            Report report) {
        String tls = server.status("Ssl_cipher").isEmpty()
                ? "without TLS, which it does not offer"
                : backend.tls() == null
                        ? "over TLS, unverified since " + authorityKey + " is not set"
                        : "over verified TLS";
        String login = prefix + "logged in to " + Address.of(address) + " " + tls;
        if (backend.tls() == null && !address.getAddress().isLoopbackAddress()) {
            report.add(
                    NOTE,
                    login
                            + ". Whoever is on the network between can get the password and the rows: give the server a certificate, and set "
                            + authorityKey + ".",
                    List.of());
        } else {
            report.ok(login);
        }
        String version = prefix + (server.isMariaDb() ? "MariaDB " : "MySQL ") + server.variable("version");
        if (server.version().id() < (server.isMariaDb() ? OLDEST_MARIADB : OLDEST_MYSQL)) {
            report.add(PROBLEM, version + " is too old: upgrade to MySQL 8.0, MariaDB 10.6 or later", List.of());
            return false;
        }
        report.ok(version + " is supported");
        return true;
    }

    private static void checkServer(
            Settings settings, InetSocketAddress address, Server server, ServerFinder finder, Report report)
            throws SQLException {
        BackendSettings backend = settings.backend();
        if (!greet("", backend, KEYS + "tls.ca", address, server, report)) {
            return;
        }
        boolean readsState = GrantCheck.run(server, backend.user(), report);
        new VariableCheck(server, report).run(settings);
        SwitchoverCheck.run(settings, address, server, report);
        if (readsState) {
            List<String> sites = StateCheck.run(server, settings.site(), report);
            ReplicationCheck.run(server, sites, report);
        }
        if (!settings.links().isEmpty()) {
            new LinkCheck(settings, server.connection(), finder, report).run(new ServiceLogin(backend, address));
        }
    }
}
