package io.bdrproxy.admin.demo;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.admin.cli.Node;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.Address;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/**
 * One site of three servers, each with an agent, behind a proxy that follows their election.
 *
 * @param document where Consul serves the cluster document
 */
record ElectedDemo(DemoSite site, Map<String, SandboxServer> servers, URI document) {
    private static final Map<String, Integer> WEIGHTS = new TreeMap<>(Map.of("e1", 30, "e2", 20, "e3", 10));

    /** The ports are asked for only when they are about to be opened. */
    static ElectedDemo start(
            Sandbox sandbox, ServerKind kind, IntSupplier proxyPort, IntSupplier httpPort, Consumer<String> progress)
            throws IOException, SQLException, SettingsException, InterruptedException {
        progress.accept("Starting three empty, read-only servers of " + kind + " from " + sandbox.prepare(kind));
        URI consul = sandbox.startConsul().address();
        Map<String, String> secrets = Map.of("SERVICE", DemoSite.newPassword(), "DEMO", DemoSite.newPassword());
        String password = requireNonNull(secrets.get("DEMO"));
        Map<String, SandboxServer> servers = new LinkedHashMap<>();
        var text = new StringBuilder("sites:\n  east:\n    servers:\n");
        for (Map.Entry<String, Integer> weight : WEIGHTS.entrySet()) {
            SandboxServer server =
                    sandbox.start(kind, ServerOptions.DEFAULT.withDurability().with("--read-only"));
            DemoSite.furnish(server, requireNonNull(secrets.get("SERVICE")), password, false);
            servers.put(weight.getKey(), server);
            text.append("      %s: {master_weight: %d, switchover_delay: 1, address: %s}\n"
                    .formatted(weight.getKey(), weight.getValue(), server.address()));
        }
        var site = new DemoSite(
                "east",
                kind,
                new Address(Loopback.HOST, proxyPort.getAsInt()),
                new Address(Loopback.HOST, httpPort.getAsInt()),
                password);
        var demo = new ElectedDemo(site, servers, consul.resolve("/v1/kv/bdr/shop/config"));
        demo.write(text.toString());
        progress.accept("Starting an agent for each, and a proxy on " + site.proxy() + ", with Consul at " + consul);
        String common = """
                site: east
                backend: {user: bdr, password: '${SERVICE}'}
                consul: {addresses: ['%s'], cluster: shop}
                """.formatted(consul);
        Path file = Scratch.create().directory().resolve("settings.yaml");
        for (String name : servers.keySet()) {
            run(file, common + "agent: {server: " + name + "}", secrets);
        }
        DemoSite.awaitReady(run(file, common + """
                listen: %s
                http: %s
                accounts: [{user: %s, password: '${DEMO}'}]
                """.formatted(site.proxy(), site.http(), DemoSite.USER), secrets));
        return demo;
    }

    private static Node run(Path file, String settings, Map<String, String> secrets)
            throws IOException, SettingsException {
        return Node.start(Settings.load(Files.writeString(file, settings), secrets));
    }

    SandboxServer server(String name) {
        return requireNonNull(servers.get(name));
    }

    String read() throws IOException, InterruptedException {
        return ask(HttpRequest.newBuilder(URI.create(document + "?raw")));
    }

    void write(String text) throws IOException, InterruptedException {
        ask(HttpRequest.newBuilder(document).PUT(HttpRequest.BodyPublishers.ofString(text)));
    }

    private static String ask(HttpRequest.Builder request) throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
            HttpResponse<String> response =
                    client.send(request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new IOException("Consul answered " + response.statusCode() + ": "
                        + response.body().strip());
            }
            return response.body();
        }
    }
}
