package io.bdrproxy.it.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Broker;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class ImageIT {
    private static final List<String> COMPRESSIONS = List.of("snappy", "zstd", "lz4");

    @TempDir
    static Path directory;

    private static UnpackedImage image;

    @BeforeAll
    static void unpack() throws IOException {
        image = new UnpackedImage(directory);
    }

    @EachKind
    void aProxyNeedsNeitherRootNorAnywhereToWrite(ServerKind kind) throws Exception {
        Database database = Database.shared(kind);
        int port = Loopback.freePort();
        Files.writeString(image.settings().resolve("m\u00F6t de passe"), ProxyConfiguration.SERVICE_PASSWORD);
        try (var names = new DnsServer()) {
            names.point("db.test", Loopback.HOST);
            Proxy.on(database)
                    .createServiceAccount()
                    .set("listen", Loopback.HOST + ":" + port)
                    .set("backend.address", "db.test:" + database.root().port())
                    .set("backend.password", null)
                    .set("backend.password_file", "m\u00F6t de passe")
                    .set("dns.servers", names.setting())
                    .writeTo(image.settings());

            try (Running container = image.start()) {
                container.awaitUntil("it is ready", () -> container.out().contains("Ready"));
                Login root = new Login(
                        Loopback.HOST,
                        port,
                        "root",
                        database.root().password(),
                        database.newSchema().schema());
                root.execute("CREATE TABLE t (id INT PRIMARY KEY)", "ALTER TABLE t ADD c INT DEFAULT (1 + 1)");
                assertThat(root.rows("ADMIN SHOW BDR DDL").getFirst()).anyMatch(cell -> cell.contains("ADD c INT"));

                assertThat(inside(container, "status"))
                        .doesNotContain("Uid:\t0\t")
                        .containsPattern("NSpid:.*\t1\n");
                assertThat(inside(container, "mounts")).containsPattern("(?m)^\\S+ / \\S+ ro,");
                assertThat(inside(container, "maps").contains(".aot"))
                        .isEqualTo(Runtime.version().feature() >= 25);
                assertStopsCleanly(container);
            }
        }
    }

    @Test
    void aLinkFeedsKafkaOverSaslAndTlsWithEachCompression() throws Exception {
        try (var broker = new Broker();
                Mesh mesh =
                        Mesh.of(Needs.anyKind(), 2).withoutLink("west", "east").start()) {
            broker.start();
            String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, name TEXT CHARACTER SET sjis)");
            mesh.west().proxy().stop();
            Map<String, Object> link =
                    new HashMap<>(MeshConfiguration.linkFrom("east", mesh.east().database()));
            link.put("plugins", plugins(broker));
            mesh.west().configuration().set("links", List.of(link)).writeTo(image.settings());

            try (Running container = image.start("--tmpfs", "/tmp")) {
                mesh.east().in(schema).execute("INSERT INTO t VALUES (1, '\u65E5\u672C')");
                container.awaitUntil(
                        "the row has crossed",
                        () -> !mesh.west()
                                .direct()
                                .in(schema)
                                .rows("SELECT * FROM t")
                                .isEmpty());
                for (String topic : COMPRESSIONS) {
                    await().untilAsserted(() -> {
                        List<String> events = new ArrayList<>();
                        broker.read(topic, event -> events.add(new String(event.value(), UTF_8)));
                        assertThat(events).as(container.out()).anyMatch(event -> event.contains("\u65E5\u672C"));
                    });
                }
                assertThat(inside(container, "maps")).contains("netty_transport_native_epoll");
                assertStopsCleanly(container);
            }
        }
    }

    private static List<Object> plugins(Broker broker) throws IOException {
        List<Object> plugins = new ArrayList<>(List.of(Map.of("name", "column-rewrite")));
        Map<String, String> secure = new HashMap<>(broker.secureSettings());
        Files.copy(
                Path.of(secure.put("ssl.truststore.location", "/etc/bdr-proxy/kafka.pem")),
                image.settings().resolve("kafka.pem"));
        for (String compression : COMPRESSIONS) {
            Map<String, String> config = new HashMap<>(secure);
            config.putAll(Map.of("topic", compression, "compression_type", compression));
            plugins.add(Map.of("name", "kafka", "config", config));
        }
        return plugins;
    }

    private static String inside(Running container, String file) throws IOException {
        return Files.readString(
                Path.of("/proc", Long.toString(UnpackedImage.process(container).pid()), file));
    }

    private static void assertStopsCleanly(Running container) {
        UnpackedImage.process(container).destroy();
        Result result = container.awaitExit();
        assertThat(result.success()).doesNotContain("ERROR").endsWith("Stopped\n");
        assertThat(result.err()).isEmpty();
    }
}
