package io.bdrproxy.admin.demo;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.admin.cli.Main;
import io.bdrproxy.admin.cli.Node;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Goes through a start, a lint and a comparison with no database, so that the JVM can record the classes for its AOT cache. */
final class Rehearsal {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Rehearsal() {}

    /** The argument is a directory to write in. It dials only sockets of its own. */
    public static void main(String[] arguments) throws IOException, SettingsException, SQLException {
        Path file = Path.of(arguments[0], "settings.yaml");
        Main.commandLine("run").parseArgs("run", "--config", file.toString());
        InetAddress loopback = InetAddress.getAllByName(Loopback.HOST)[0];
        try (var database = new AgreeableServer(loopback, new Answers("east", "west"));
                var names = new DatagramSocket(0, loopback)) {
            serve(settings(file, database.address(), names));
            awaitLookup(settings(file, new Address("rehearsal.invalid", 3306), names), names);
        }
        commands(Path.of(arguments[0]));
        System.exit(0);
    }

    /** Returns what they print. */
    static String commands(Path directory) throws IOException {
        var out = new StringWriter();
        Path migration = Files.writeString(
                directory.resolve("migration.sql"),
                "CREATE TABLE t (id INT PRIMARY KEY, a INT); CREATE INDEX a ON t (a); ALTER TABLE t DROP COLUMN a;");
        execute(out, "lint", migration.toString());
        InetAddress loopback = InetAddress.getAllByName(Loopback.HOST)[0];
        try (var east = new AgreeableServer(loopback, new Answers("east", "west"));
                var west = new AgreeableServer(loopback, new Answers("west", "east"))) {
            Path file =
                    Files.writeString(directory.resolve("sites.yaml"), """
                    site: east
                    backend: {address: '%s', user: bdr, password: rehearsal}
                    links: [{site: west, address: '%s', user: bdr, password: rehearsal}]
                    """.formatted(east.address(), west.address()));
            execute(out, "verify", "--config", file.toString(), "--tables", "shop", "--wait", "0");
        }
        return out.toString();
    }

    private static void execute(StringWriter out, String... arguments) {
        Main.commandLine(arguments).setOut(new PrintWriter(out)).execute(arguments);
    }

    private static Settings settings(Path file, Address backend, DatagramSocket names)
            throws IOException, SettingsException {
        Files.writeString(file, """
            site: rehearsal
            listen: %s
            http: %s
            backend: {address: '%s', user: bdr, password: rehearsal}
            dns: {servers: ['%s']}
            """.formatted(
                        new Address(Loopback.HOST, Loopback.freePort()),
                        new Address(Loopback.HOST, Loopback.freePort()),
                        backend,
                        new Address(Loopback.HOST, names.getLocalPort())));
        return Settings.load(file, Map.of());
    }

    private static void serve(Settings settings) throws IOException, SQLException {
        try (Node node = Node.start(settings)) {
            // The proxy offers TLS, so this login also stands for the service account's at a real server.
            InetSocketAddress proxy =
                    requireNonNull(settings.proxy()).listen().literal().orElseThrow();
            new ServiceLogin(settings.backend(), proxy).tryLogin();
            long start = System.nanoTime();
            while (!node.health().ready()) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IOException("the rehearsal did not become ready: "
                            + node.health().detail());
                }
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
            URI.create("http://" + settings.http() + "/readyz")
                    .toURL()
                    .openConnection(Proxy.NO_PROXY)
                    .getInputStream()
                    .close();
        }
    }

    private static void awaitLookup(Settings settings, DatagramSocket names) throws IOException {
        names.setSoTimeout((int) PATIENCE.toMillis());
        Node node = Node.start(settings);
        try (node) {
            names.receive(new DatagramPacket(new byte[1], 1));
        }
    }
}
