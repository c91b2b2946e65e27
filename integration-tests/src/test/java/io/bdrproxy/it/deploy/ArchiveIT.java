package io.bdrproxy.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    private static final String FROM_CACHE = "io.bdrproxy.admin.cli.RunCommand source: shared objects file";

    @TempDir
    static Path directory;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        Path place = Files.createDirectory(directory.resolve("my programs"));
        Command.of("tar", "-xzf", only(Checkout.PROGRAM.getParent(), ".tar.gz").toString(), "-C", place.toString())
                .run()
                .success();
        home = only(place, "");
    }

    @Test
    void holdsAllThatAnInstallationNeeds() throws Exception {
        assertThat(bdrProxy("--version").run().success().strip().replace(' ', '-'))
                .isEqualTo(home.getFileName().toString());
        for (String file : List.of(
                "LICENSE",
                "CHANGELOG.md",
                "docs/install.md",
                "etc/bdr-proxy.service",
                "deploy/helm/bdr-proxy/Chart.yaml")) {
            assertThat(home.resolve(file)).isNotEmptyFile();
        }
        assertThat(home.resolve("plugins/kafka")).isDirectoryContaining("glob:**/kafka-clients-*.jar");
        assertThat(home.resolve("plugins/column-rewrite")).isNotEmptyDirectory();
    }

    @Test
    void theExampleIsValidWithAndWithoutItsOptionalLines() throws Exception {
        Certificates tls = Certificates.create(directory.resolve("etc"));
        Files.copy(tls.authority(), tls.directory().resolve("database-ca.pem"));
        Files.copy(tls.certificate(), tls.directory().resolve("tls.crt"));
        Files.copy(tls.key(), tls.directory().resolve("tls.key"));
        for (String account : List.of("bdr", "app", "west")) {
            Files.writeString(tls.directory().resolve(account + ".password"), "secret");
        }
        String example = Files.readString(home.resolve("etc/bdr-proxy.yaml"));
        Path file = tls.directory().resolve("bdr-proxy.yaml");

        assertThat(Settings.load(Files.writeString(file, example), Map.of()).links())
                .isEmpty();
        Settings full = Settings.load(Files.writeString(file, example.replaceAll("(?m)^#(?! \\w)", "")), Map.of());
        assertThat(full.links()).hasSize(1);
        assertThat(full.backend().tls()).isNotNull();
        assertThat(full.proxy().accounts()).containsOnlyKeys("app");
    }

    @Test
    void servesFromItsOwnFilesAndLogsJson() throws Exception {
        Database database = Database.shared(Needs.anyKind());
        int port = Loopback.freePort();
        Path settings = Proxy.on(database)
                .createServiceAccount()
                .set("listen", Loopback.HOST + ":" + port)
                .writeTo(directory);
        Path classes = directory.resolve("classes.log");

        try (Running run = bdrProxy("run", "--config", settings.toString())
                .environment("BDR_LOG_FORMAT", "json")
                .environment("BDR_JAVA_OPTS", "-Xlog:class+load:file=" + classes)
                .start()) {
            run.awaitUntil("it is ready", () -> run.out().contains("Ready"));
            assertThat(new Login(Loopback.HOST, port, "root", database.root().password(), "").value("SELECT 1"))
                    .isEqualTo("1");
            run.signal("TERM");
            Result result = run.awaitExit();

            assertThat(result.success().lines().map(line -> Document.of(line).text("message")))
                    .containsSubsequence("Ready", "Stopping", "Stopped");
            assertThat(result.err()).isEmpty();
        }
        String loaded = Files.readString(classes);
        assertThat(loaded.contains(Checkout.PROGRAM.toString()))
                .as("a class came from the checkout")
                .isFalse();
        assertThat(loaded.contains(FROM_CACHE)).as("the AOT cache was used").isEqualTo(canCache());
    }

    @Test
    void aChangedJarIsNeverServedFromTheCache() throws IOException {
        assumeTrue(canCache());
        Path jar = only(home.resolve("lib"), "admin-");
        Path kept = Files.copy(jar, directory.resolve("admin.jar"), StandardCopyOption.COPY_ATTRIBUTES);
        try {
            // The time of its first entry: the JVM's own check, by the file's size and time, cannot see this.
            byte[] bytes = Files.readAllBytes(jar);
            bytes[10] ^= 1;
            Files.write(jar, bytes);
            Files.setLastModifiedTime(jar, Files.getLastModifiedTime(kept));

            assertThat(bdrProxy("--version")
                            .environment("BDR_JAVA_OPTS", "-Xlog:class+load")
                            .run()
                            .success()
                            .contains(FROM_CACHE))
                    .isFalse();
        } finally {
            Files.move(kept, jar, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    @Test
    @Thorough
    void aCacheThatTheJvmCannotUseIsPassedOverInSilence() throws IOException {
        assumeTrue(canCache());
        assertQuiet(bdrProxy("--version").environment("BDR_JAVA_OPTS", "-XX:+UseZGC"));
        assertQuiet(bdrProxy("--version").environment("BDR_JAVA_OPTS", "-Xshare:off"));
        assertQuiet(bdrProxy("--version").environment("BDR_JAVA_OPTS", "--add-opens=java.base/java.lang=ALL-UNNAMED"));

        Path cache = only(home.resolve("aot"), ".aot");
        Path kept = Files.move(cache, directory.resolve("cache"));
        try (InputStream whole = Files.newInputStream(kept)) {
            Files.write(cache, whole.readNBytes(1 << 20));
            assertQuiet(bdrProxy("--version"));
            Files.writeString(cache, "not a cache".repeat(1000));
            assertQuiet(bdrProxy("--version"));
        } finally {
            Files.move(kept, cache, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    @Test
    @Thorough
    void runsTheDemoWithTheCheckoutGone() {
        try (Running demo = Command.tool(
                        "bwrap",
                        "--dev-bind",
                        "/",
                        "/",
                        "--tmpfs",
                        Checkout.ROOT.toString(),
                        "--chdir",
                        "/",
                        "--die-with-parent")
                .arguments(
                        home.resolve("bin/bdr-proxy").toString(),
                        "demo",
                        "--server=" + Needs.anyKind().name(),
                        "--port=" + Loopback.freePort())
                .timeout(Duration.ofMinutes(4))
                .start()) {
            demo.awaitUntil("it is up", () -> demo.out().contains("Ctrl-C"));
            ProcessHandle.of(demo.pid()).orElseThrow().children().forEach(ProcessHandle::destroy);

            assertThat(demo.awaitExit().success())
                    .contains("ERROR 8263", "LOSING_ROW")
                    .endsWith("Removed the demo.\n");
        }
    }

    @Test
    @Thorough
    void systemdAcceptsTheUnit() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("opt"), home);
        Path unit = Files.writeString(
                directory.resolve("bdr-proxy.service"),
                Files.readString(home.resolve("etc/bdr-proxy.service")).replace("/opt/bdr-proxy", link.toString()));

        Result result =
                Command.tool("systemd-analyze", "verify", unit.toString()).run();

        assertThat(result.success() + result.err()).doesNotContain("bdr-proxy.service");
    }

    private static boolean canCache() {
        return Runtime.version().feature() >= 25;
    }

    private static void assertQuiet(Command version) {
        Result result = version.run();
        assertThat(result.success() + result.err()).hasLineCount(1).startsWith("bdr-proxy ");
    }

    private static Command bdrProxy(String... arguments) {
        return Command.of(home.resolve("bin/bdr-proxy").toString())
                .arguments(arguments)
                .directory(directory)
                .environment("JAVA_HOME", System.getProperty("java.home"));
    }

    private static Path only(Path parent, String partOfName) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            List<Path> found = files.filter(
                            file -> file.getFileName().toString().contains(partOfName))
                    .toList();
            assertThat(found).hasSize(1);
            return found.getFirst();
        }
    }
}
