package io.bdrproxy.admin.demo;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.cli.Node;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.SearchPath;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.proxy.server.ProxySettings;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.TableFilter;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * A database with an empty shop in it, behind a running proxy.
 *
 * @param password that of {@link #USER}: random, since the machine's other users can reach loopback too
 */
record DemoSite(String name, ServerKind kind, Address proxy, Address http, String password) {
    static final String USER = "demo";
    static final String SCHEMA = "shop";

    private static final List<String> NAMES = List.of("east", "west");
    private static final Duration READY_LIMIT = Duration.ofMinutes(1);
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * Starts east and west, each with a link from the other.
     *
     * @param proxyPort by the site's number, from 0. It is asked only when the port is about to be opened, which can be
     *     minutes from now
     */
    static List<DemoSite> startBoth(
            Sandbox sandbox,
            ServerKind kind,
            IntUnaryOperator proxyPort,
            IntUnaryOperator httpPort,
            Consumer<String> progress)
            throws IOException, SQLException, InterruptedException {
        progress.accept("Starting two servers of " + kind + " from " + sandbox.prepare(kind));
        String password = newPassword();
        List<BackendSettings> servers = new ArrayList<>();
        for (int number = 0; number < NAMES.size(); number++) {
            servers.add(startServer(sandbox, kind, number, password));
        }
        List<DemoSite> sites = new ArrayList<>();
        List<Node> nodes = new ArrayList<>();
        for (int number = 0; number < NAMES.size(); number++) {
            var site = new DemoSite(
                    NAMES.get(number),
                    kind,
                    new Address(Loopback.HOST, proxyPort.applyAsInt(number)),
                    new Address(Loopback.HOST, httpPort.applyAsInt(number)),
                    password);
            BackendSettings server = servers.get(number);
            progress.accept(
                    "Starting the site " + site.name() + " on " + site.proxy() + ", in front of " + server.address());
            nodes.add(Node.start(site.settings(server, NAMES.get(1 - number), servers.get(1 - number))));
            sites.add(site);
        }
        for (Node node : nodes) {
            awaitReady(node);
        }
        return sites;
    }

    private static BackendSettings startServer(Sandbox sandbox, ServerKind kind, int number, String password)
            throws SQLException {
        SandboxServer server = sandbox.start(
                kind,
                ServerOptions.DEFAULT.with(
                        "--auto-increment-increment=" + NAMES.size(), "--auto-increment-offset=" + (number + 1)));
        String servicePassword = newPassword();
        furnish(server, servicePassword, password, true);
        return new BackendSettings(server.address(), "bdr", Password.of(servicePassword), null);
    }

    /** Makes the accounts and the shop, unlogged on a server that is to replicate from another with the same. */
    static void furnish(SandboxServer server, String servicePassword, String password, boolean logged)
            throws SQLException {
        server.execute(
                "SET sql_log_bin = " + (logged ? 1 : 0),
                "CREATE USER bdr IDENTIFIED BY '" + servicePassword + "'",
                "GRANT ALL ON *.* TO bdr",
                "CREATE USER demo IDENTIFIED BY '" + password + "'",
                // CREATE USER is one of the rights that allow ADMIN statements.
                "GRANT CREATE, CREATE USER ON *.* TO demo",
                "GRANT ALL ON shop.* TO demo",
                "CREATE DATABASE shop",
                "CREATE TABLE shop.orders (id INT AUTO_INCREMENT PRIMARY KEY, customer VARCHAR(40) NOT NULL,"
                        + " total DECIMAL(8, 2))");
    }

    private Settings settings(BackendSettings server, String otherSite, BackendSettings otherServer) {
        return new Settings(
                name,
                new ProxySettings(
                        proxy,
                        null,
                        ProxySettings.DEFAULT_MAX_CONNECTIONS,
                        ProxySettings.DEFAULT_LOGIN_TIMEOUT,
                        ProxySettings.DEFAULT_HOLD_TIMEOUT,
                        Map.of()),
                http,
                server,
                DnsSettings.SYSTEM,
                List.of(new LinkSettings(
                        otherSite,
                        otherServer,
                        false,
                        TableFilter.of(List.of(), List.of()),
                        TableFilter.only(List.of()),
                        false,
                        List.of())),
                Scratch.create().directory(),
                null,
                null);
    }

    static void awaitReady(Node node) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + READY_LIMIT.toNanos();
        while (!node.health().ready()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(
                        "a site did not become ready: " + node.health().detail());
            }
            Thread.sleep(25);
        }
    }

    static String newPassword() {
        return HexFormat.of().toHexDigits(RANDOM.nextLong());
    }

    String login(String client) {
        return "  %s -h %s -P %d -u %s -p%s %s".formatted(client, proxy.host(), proxy.port(), USER, password, SCHEMA);
    }

    String url() {
        return "  jdbc:mysql://%s/%s?user=%s&password=%s".formatted(proxy, SCHEMA, USER, password);
    }

    /** For a machine without {@code mysql}, the client that came with the server. */
    String client(Sandbox sandbox, Consumer<String> out) {
        if (SearchPath.find("mysql").isEmpty()) {
            try {
                return sandbox.command(Client.shell(kind)).stream()
                        .map(DemoSite::quote)
                        .collect(joining(" "));
            } catch (SandboxException noClient) {
                out.accept("\nThis machine has no mysql on its PATH; any MySQL or MariaDB client will do.");
            }
        }
        return "mysql";
    }

    private static String quote(String word) {
        return word.matches("[\\w/.:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
