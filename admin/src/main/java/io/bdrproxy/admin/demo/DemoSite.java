package io.bdrproxy.admin.demo;

import io.bdrproxy.admin.cli.Node;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.proxy.server.ProxySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/**
 * A database with a small shop in it, behind a running proxy.
 *
 * @param password that of {@link #USER}: random, since the machine's other users can reach loopback too
 */
record DemoSite(ServerKind kind, Address proxy, Address http, String password) {
    static final String USER = "demo";
    static final String SCHEMA = "shop";

    private static final Duration READY_LIMIT = Duration.ofMinutes(1);
    private static final SecureRandom RANDOM = new SecureRandom();

    /** The ports are chosen only when they are about to be opened, which can be minutes from now. */
    static DemoSite start(
            Sandbox sandbox, ServerKind kind, IntSupplier proxyPort, IntSupplier httpPort, Consumer<String> progress)
            throws IOException, SQLException, InterruptedException {
        progress.accept("Starting " + kind + " from " + sandbox.prepare(kind));
        SandboxServer server = sandbox.start(kind, ServerOptions.DEFAULT);
        String servicePassword = newPassword();
        String password = newPassword();
        server.execute(
                "CREATE USER bdr IDENTIFIED BY '" + servicePassword + "'",
                "GRANT SELECT, PROCESS ON *.* TO bdr",
                "GRANT ALL ON `_bdr`.* TO bdr",
                "CREATE USER demo IDENTIFIED BY '" + password + "'",
                // CREATE USER is one of the rights that allow ADMIN statements.
                "GRANT CREATE, CREATE USER ON *.* TO demo",
                "GRANT ALL ON shop.* TO demo",
                "CREATE DATABASE shop",
                "CREATE TABLE shop.orders (id INT PRIMARY KEY, customer VARCHAR(40) NOT NULL, total DECIMAL(8, 2))",
                "INSERT INTO shop.orders VALUES (1, 'Ada', 19.90), (2, 'Grace', 42.00)");

        Address proxy = new Address(Loopback.HOST, proxyPort.getAsInt());
        Address http = new Address(Loopback.HOST, httpPort.getAsInt());
        progress.accept("Starting bdr-proxy on " + proxy + ", in front of " + server.address());
        awaitReady(Node.start(new Settings(
                "demo",
                new ProxySettings(
                        proxy,
                        null,
                        ProxySettings.DEFAULT_MAX_CONNECTIONS,
                        ProxySettings.DEFAULT_LOGIN_TIMEOUT,
                        ProxySettings.DEFAULT_HOLD_TIMEOUT,
                        Map.of()),
                http,
                new BackendSettings(server.address(), "bdr", Password.of(servicePassword), null),
                DnsSettings.SYSTEM,
                List.of(),
                Path.of(System.getProperty("java.io.tmpdir")))));
        return new DemoSite(kind, proxy, http, password);
    }

    private static void awaitReady(Node node) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + READY_LIMIT.toNanos();
        while (!node.health().ready()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(
                        "the proxy did not become ready: " + node.health().detail());
            }
            Thread.sleep(25);
        }
    }

    private static String newPassword() {
        return HexFormat.of().toHexDigits(RANDOM.nextLong());
    }
}
