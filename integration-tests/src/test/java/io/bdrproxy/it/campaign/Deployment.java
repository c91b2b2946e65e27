package io.bdrproxy.it.campaign;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.SandboxConsul;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.ConsulKeys;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshServer;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.ReplicatedPair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Three linked sites, one of each sort. East, the primary, is three servers with agents, and two proxies that share its
 * links. West is a master and a replica behind a name. North is one server at a fixed address.
 */
final class Deployment implements AutoCloseable {
    static final String PRIMARY = "east";
    static final List<String> SITES = Mesh.NAMES;
    static final List<String> ELECTORS = List.of("e1", "e2", "e3");
    static final String PASSWORD = "campaign-Secret-5120";

    final ServerKind kind;
    private final Scratch scratch = Scratch.create();
    private final Map<String, Node> nodes = new ConcurrentSkipListMap<>();
    final Clocks clocks = new Clocks(scratch.directory());
    final Network network = new Network(nodes::values);
    private final Path home;
    private ConsulNode consul;
    private ReplicatedPair west;

    /** @param home the program to run */
    Deployment(ServerKind kind, Path home) {
        this.kind = kind;
        this.home = home;
    }

    void start() throws Exception {
        SandboxConsul agent = Needs.consul();
        consul = new ConsulNode(
                agent,
                network.door(
                        "consul", new Address(Loopback.HOST, agent.address().getPort()), Loopback.freePort()));
        nodes.put("consul", consul);
        for (String name : ELECTORS) {
            addServer(name, Database.start(kind, options(PRIMARY, name).with("--read-only=ON")), Loopback.freePort());
        }
        west = ReplicatedPair.own(kind, options("west", "w1"), options("west", "w2"));
        int port = Loopback.freePort();
        addServer("w1", west.master(), port);
        addServer("w2", west.replica(), port);
        addServer("n1", Database.start(kind, options("north", "n1")), Loopback.freePort());
        prefer("e1");
        for (String name : ELECTORS) {
            addProcess(
                    name + "-agent",
                    PRIMARY,
                    process(PRIMARY)
                            .set("listen", null)
                            .set("backend.user", "agent")
                            .set("agent.server", name));
        }
        addProxy("east-a", PRIMARY);
        addProxy("east-b", PRIMARY);
        addProxy("west", "west");
        addProxy("north", "north");
    }

    /** A killed server loses nothing that it has logged. Only north has TLS, which is dear in a JVM that optimises little. */
    private ServerOptions options(String site, String name) throws IOException {
        ServerOptions options = Mesh.serverOptions(site)
                .with("--skip-name-resolve", "--innodb-flush-log-at-trx-commit=2", "--max-binlog-size=16M")
                .in(clocks.environment(name));
        return site.equals("north") ? options : options.withoutTls();
    }

    private void addServer(String name, Database server, int port) throws SQLException {
        nodes.put(
                name,
                new ServerNode(name, server, network.door(name, server.server().address(), port)));
        boolean fenced = kind == ServerKind.MYSQL
                && server.root().value("SELECT @@super_read_only").equals("1");
        List<String> statements = new ArrayList<>(List.of(
                "SET sql_log_bin = 0",
                "CREATE USER IF NOT EXISTS bdr IDENTIFIED BY '%1$s', agent IDENTIFIED BY '%1$s'"
                        .formatted(ProxyConfiguration.SERVICE_PASSWORD),
                "CREATE USER app IDENTIFIED BY '%1$s', boss IDENTIFIED BY '%1$s'".formatted(PASSWORD),
                "GRANT ALL ON *.* TO agent",
                "GRANT " + MeshServer.LINK_GRANTS + " TO bdr",
                "GRANT " + MeshServer.unmanagedGrants(server) + " TO bdr",
                "GRANT ALL ON `_bdr`.* TO bdr",
                "GRANT ALL ON shop.* TO app",
                "GRANT CREATE USER, PROCESS ON *.* TO boss"));

        if (kind == ServerKind.MARIADB) {
            statements.add("GRANT SLAVE MONITOR ON *.* TO bdr");
        }
        if (fenced) {
            statements.addFirst("SET GLOBAL super_read_only = OFF");
            statements.add("SET GLOBAL super_read_only = ON");
        }
        server.server().execute(statements.toArray(String[]::new));
    }

    private ProxyConfiguration process(String site) {
        return Proxy.on(server("e1").database())
                .set("site", site)
                .set("backend.address", address(site))
                .set("consul.addresses", List.of("http://" + consul.door().address()))
                .set("consul.cluster", "shop")
                .set("consul.session_ttl", "10s")
                .set("dns.servers", west.dns().setting());
    }

    /** Null for the site whose master Consul names. */
    private String address(String site) {
        return switch (site) {
            case "west" ->
                ReplicatedPair.NAME + ":" + server("w1").door().address().port();
            case "north" -> server("n1").door().address().toString();
            default -> null;
        };
    }

    private void addProxy(String name, String site) throws IOException {
        List<Map<String, Object>> links = new ArrayList<>();
        for (String source : SITES) {
            if (!source.equals(site)) {
                var link = new HashMap<>(
                        MeshConfiguration.linkFrom(source, server("e1").database()));
                link.compute("address", (key, direct) -> address(source));
                links.add(link);
            }
        }
        addProcess(
                name,
                site,
                process(site)
                        .set("links", links)
                        .set("scratch", disk())
                        .set("accounts", List.of(Map.of("user", "app", "password", PASSWORD))));
    }

    private Path disk() throws IOException {
        return Files.createDirectories(scratch.directory().resolve("scratch"));
    }

    private void addProcess(String name, String site, ProxyConfiguration configuration) throws IOException {
        Path disk = disk();
        clocks.environment(name).forEach(configuration::environment);
        configuration.program(arguments -> Command.bdrProxy(home, arguments).under(ProcessNode.withDisk(disk)));
        var node = new ProcessNode(name, site, configuration.launch(), disk);
        nodes.put(name, node);
        node.process().awaitLive();
    }

    /** Gives one of east's servers the highest weight. */
    void prefer(String favourite) throws Exception {
        String document = ELECTORS.stream()
                .map(name -> "      %s: {address: '%s', master_weight: %d, switchover_delay: 2}\n"
                        .formatted(name, server(name).door().address(), name.equals(favourite) ? 2 : 1))
                .collect(joining("", "sites:\n  east:\n    servers:\n", ""));
        keys().putDocument(document);
    }

    ConsulKeys keys() {
        return new ConsulKeys(consul.consul().address());
    }

    /** The site of a server. */
    static String siteOf(String server) {
        return ELECTORS.contains(server)
                ? PRIMARY
                : List.of("w1", "w2").contains(server) ? "west" : server.equals("n1") ? "north" : "";
    }

    ReplicatedPair west() {
        return west;
    }

    Node node(String name) {
        return nodes.get(name);
    }

    ServerNode server(String name) {
        return (ServerNode) nodes.get(name);
    }

    ServerNode server(Database database) {
        return servers().stream()
                .filter(server -> server.database().equals(database))
                .findFirst()
                .orElseThrow();
    }

    List<ServerNode> servers() {
        return all(ServerNode.class);
    }

    List<ProcessNode> processes() {
        return all(ProcessNode.class);
    }

    /** The primary's come first. */
    List<ProcessNode> proxies() {
        return processes().stream()
                .filter(process -> !process.name().endsWith("-agent"))
                .toList();
    }

    private <T extends Node> List<T> all(Class<T> type) {
        return nodes.values().stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public void close() {
        processes().forEach(process -> process.process().discard());
        servers().forEach(server -> server.database().close());
        network.close();
        if (west != null) {
            west.dns().close();
        }
        if (consul != null) {
            consul.consul().close();
        }
        scratch.close();
    }
}
