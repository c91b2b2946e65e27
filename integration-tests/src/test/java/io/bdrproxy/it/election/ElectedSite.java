package io.bdrproxy.it.election;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.SandboxConsul;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.ConsulKeys;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.SilentRelay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A site of empty read-only servers e1, e2 and so on, each with an agent, and a proxy that only follows. */
final class ElectedSite implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final String PASSWORD = "site-Secret-4417";

    final ServerKind kind;
    final SandboxConsul consul = Needs.consul();
    final ConsulKeys keys = new ConsulKeys(consul.address());
    final Map<String, Database> servers = new LinkedHashMap<>();
    final Map<String, Proxy> agents = new LinkedHashMap<>();
    /** Each agent's way to Consul. */
    final Map<String, SilentRelay> wires = new HashMap<>();

    Proxy proxy;

    ElectedSite(ServerKind kind, int count) throws SQLException {
        this.kind = kind;
        for (int number = 1; number <= count; number++) {
            Database server = Database.start(kind, options(1));
            servers.put("e" + number, server);
            server.server()
                    .execute(
                            "SET sql_log_bin = 0",
                            "CREATE USER bdr IDENTIFIED BY '" + ProxyConfiguration.SERVICE_PASSWORD + "'",
                            "CREATE USER app IDENTIFIED BY '" + PASSWORD + "'",
                            "CREATE USER boss IDENTIFIED BY '" + PASSWORD + "'",
                            "GRANT ALL ON *.* TO bdr, boss",
                            "GRANT CREATE USER ON *.* TO app",
                            "GRANT ALL ON shop.* TO app");
        }
    }

    /** A killed server loses nothing that it has logged. */
    static ServerOptions options(int offset) {
        return ServerOptions.DEFAULT.with(
                "--skip-name-resolve",
                "--innodb-flush-log-at-trx-commit=2",
                "--auto-increment-increment=2",
                "--auto-increment-offset=" + offset,
                "--read-only=" + (offset == 1 ? "ON" : "OFF"));
    }

    /** Starts all of it with these settings of each server, waits until e1 is a protected master, and makes a table. */
    static ElectedSite start(ServerKind kind, boolean automatic, String... settings) throws Exception {
        var site = new ElectedSite(kind, settings.length);
        try {
            site.document(settings);
            site.startAgents(automatic);
            site.startProxy(proxy -> {});
            site.awaitMaster("e1");
            site.createTable();
            site.awaitProtected(settings.length - 1);
            return site;
        } catch (Exception | AssertionError failure) {
            site.close();
            throw failure;
        }
    }

    void createTable() throws SQLException {
        app().in("")
                .execute(
                        "CREATE DATABASE shop",
                        "CREATE TABLE shop.t (id BIGINT AUTO_INCREMENT PRIMARY KEY, tag VARCHAR(80))");
    }

    void document(String... settings) throws Exception {
        var text = new StringBuilder("# The shop\nsites:\n  east:\n    servers:\n");
        for (int i = 0; i < settings.length; i++) {
            String name = "e" + (i + 1);
            if (settings[i] != null) {
                text.append("      %s: {address: '%s', %s}\n"
                        .formatted(name, servers.get(name).server().address(), settings[i]));
            }
        }
        keys.putDocument(text.toString());
    }

    ProxyConfiguration process(Database server, String... consulAddresses) {
        return Proxy.on(server)
                .set("backend.address", null)
                .set("consul.addresses", List.of(consulAddresses))
                .set("consul.cluster", "shop")
                .set("consul.session_ttl", "10s");
    }

    void startAgents(boolean automatic) throws IOException {
        for (String name : servers.keySet()) {
            var wire = new SilentRelay(
                    new Address(consul.address().getHost(), consul.address().getPort()));
            wires.put(name, wire);
            agents.put(name, agent(name, automatic, "http://127.0.0.1:" + wire.port()));
        }
    }

    Proxy agent(String name, boolean automatic, String... consulAddresses) {
        return process(servers.get(name), consulAddresses)
                .set("listen", null)
                .set("agent.server", name)
                .set("agent.automaster", automatic)
                .launch();
    }

    void startProxy(Consumer<ProxyConfiguration> change) {
        ProxyConfiguration configuration = process(
                        servers.get("e1"), consul.address().toString())
                .set(
                        "accounts",
                        List.of(
                                Map.of("user", "app", "password", PASSWORD),
                                Map.of("user", "boss", "password", PASSWORD)))
                .set("limits.hold_timeout", "15s");
        change.accept(configuration);
        proxy = configuration.launch();
        proxy.awaitLive();
    }

    /** An ordinary account, through the proxy. */
    Login app() {
        return direct("e1").through(proxy);
    }

    Login direct(String server) {
        return servers.get(server).root().as("app", PASSWORD).in("shop");
    }

    Login root(String server) {
        return servers.get(server).root();
    }

    void until(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .until(condition);
    }

    /** Waits until the proxy takes this server for a writable master. */
    void awaitMaster(String name) {
        until(name + " is master", () -> keys.elected().equals(Optional.of(name)));
        String port = Integer.toString(servers.get(name).server().address().port());
        until(
                "the proxy uses " + name,
                () -> app().in("").rows("SELECT @@port, @@read_only").equals(List.of(List.of(port, "0"))));
    }

    /** Among equals, any may win. Returns which did. */
    String awaitSuccessorOf(String old) {
        List<String> winner = new ArrayList<>();
        until(
                "another than " + old + " is master",
                () -> keys.elected()
                        .filter(name -> !name.equals(old))
                        .map(winner::add)
                        .isPresent());
        awaitMaster(winner.getFirst());
        return winner.getFirst();
    }

    void awaitProtected(int replicas) {
        until(
                replicas + " replicas acknowledge",
                () -> app().rows("ADMIN SHOW BDR SERVERS").stream()
                                .filter(row -> row.get(3).equals("replica")
                                        && row.get(6).equals("yes")
                                        && row.get(7).startsWith("it replicates"))
                                .count()
                        == replicas);
    }

    void awaitReport(String server, String text) {
        until(server + " reports " + text, () -> keys.report(server).contains(text));
    }

    boolean isWritable(String server) throws SQLException {
        return root(server).value("SELECT @@read_only").equals("0");
    }

    List<String> tags(String server) throws SQLException {
        try (Connection connection = root(server).connect()) {
            return Queries.column(connection, "SELECT tag FROM shop.t");
        }
    }

    void signal(String server, String signal) {
        long pid = servers.get(server)
                .server()
                .pid()
                .orElseThrow(() -> Needs.missing("a server in a container takes no signal"));
        Command.signal(pid, signal);
    }

    @Override
    public void close() throws IOException {
        List<Proxy> processes = Stream.concat(agents.values().stream(), Stream.ofNullable(proxy))
                .toList();
        System.out.println(processes.stream()
                .flatMap(process -> process.log().lines())
                .sorted()
                .collect(joining("\n")));
        try {
            processes.stream().filter(process -> process.process().isAlive()).forEach(Proxy::kill);
            processes.forEach(Proxy::close);
        } finally {
            servers.values().forEach(Database::close);
            consul.close();
            for (SilentRelay wire : wires.values()) {
                wire.close();
            }
        }
    }
}
