package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;

/** A way to the server, and the process that relays it. The direct way's process is 0. */
record Route(String name, int port, long pid, Runnable removal) implements AutoCloseable {
    static Route direct(Database database) {
        return new Route("Direct", database.root().port(), 0, () -> {});
    }

    static Route haproxy(Database database, Scratch scratch) throws IOException {
        int port = Loopback.freePort();
        Running process = awaitListening(haproxyCommand(database, port, scratch).start(), port);
        return new Route("HAProxy", port, process.pid(), process::close);
    }

    static Running awaitListening(Running haproxy, int port) {
        haproxy.awaitUntil(
                "HAProxy listens",
                () -> Files.readString(Path.of("/proc/net/tcp")).contains(":%04X 00000000:0000 0A".formatted(port)));
        return haproxy;
    }

    static Command haproxyCommand(Database database, int port, Scratch scratch) throws IOException {
        Path file = Files.writeString(scratch.directory().resolve("haproxy-" + port + ".cfg"), """
                global
                    maxconn 4096
                listen database
                    mode tcp
                    timeout connect 10s
                    timeout client 1h
                    timeout server 1h
                    bind %s:%d
                    server database %s
                """.formatted(
                        Loopback.HOST, port, database.server().address()));
        return Command.tool("haproxy", "-db", "-f", file.toString());
    }

    /** With the launcher's own JVM options and the caller's {@code BDR_JAVA_OPTS}, so without leak detection. */
    static ProxyConfiguration asLaunched(ProxyConfiguration configuration) {
        return configuration.environment("BDR_JAVA_OPTS", System.getenv().getOrDefault("BDR_JAVA_OPTS", ""));
    }

    static Route proxy(Database database, Plan plan) throws SQLException {
        SandboxServer server = database.server();
        ProxyConfiguration configuration = asLaunched(Proxy.on(database))
                .set("tls.certificate", server.certificates().certificate())
                .set("tls.key", server.certificates().key());
        var dns = new DnsServer();
        if (plan.accounts()) {
            dns.point(ReplicatedPair.NAME, server.address().host());
            configuration
                    .set(
                            "backend.address",
                            ReplicatedPair.NAME + ":" + server.address().port())
                    .set("dns.servers", dns.setting())
                    .set(
                            "accounts",
                            Stream.of("root", Load.TLS_USER)
                                    .map(user -> Map.of("user", user, "password", server.rootPassword()))
                                    .toList());
        }
        Proxy proxy = configuration.start();
        return asPrimary(proxy, () -> {
            proxy.stop();
            proxy.close();
            dns.close();
        });
    }

    static Route asPrimary(Proxy proxy, Runnable removal) throws SQLException {
        proxy.root().execute("ADMIN SET BDR ROLE PRIMARY");
        System.err.println("bdr-proxy runs as process " + proxy.process().pid());
        return new Route("bdr-proxy", proxy.port(), proxy.process().pid(), removal);
    }

    /** The same route, with one more thing to remove after it. */
    Route then(Runnable next) {
        return new Route(name, port, pid, () -> {
            removal.run();
            next.run();
        });
    }

    double residentMegabytes() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                .filter(candidate -> candidate.startsWith("VmRSS:"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
    }

    @Override
    public void close() {
        removal.run();
    }
}
