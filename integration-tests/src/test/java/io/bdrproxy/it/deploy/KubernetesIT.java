package io.bdrproxy.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Thorough
class KubernetesIT {
    private static final String CHART =
            Checkout.DEPLOY.resolve("helm/bdr-proxy").toString();
    private static final String EAST = "--values=" + Checkout.DEPLOY.resolve("helm/east.yaml");
    private static final String AGENTS = "--values=" + Checkout.DEPLOY.resolve("helm/east-with-agents.yaml");
    private static final Pattern SECRET = Pattern.compile("/secrets/([\\w.-]+)/([\\w.-]+)");

    @TempDir
    static Path directory;

    private static ApiServer cluster;

    @BeforeAll
    static void start() throws IOException, URISyntaxException {
        cluster = new ApiServer(directory);
        cluster.start();
        String standIn = Path.of(
                        KubernetesIT.class.getResource("service-monitor.yaml").toURI())
                .toString();
        cluster.kubectl(
                        "create",
                        "--filename=" + System.getProperty("bdr.serviceMonitorDefinition", standIn),
                        "--warnings-as-errors=false")
                .run()
                .success();
        cluster.kubectl("wait", "--for=condition=established", "crd", "--all")
                .run()
                .success();
        // With warnings as errors, this holds every Deployment to the strictest of the Pod Security Standards.
        cluster.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted")
                .run()
                .success();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theSidecarHasAStartupProbeAndNoReadinessProbe() throws Exception {
        String manifest = Files.readString(Checkout.DEPLOY.resolve("kubernetes/sidecar.yaml"));
        List<Document> objects = accepted(manifest);

        Document sidecar = pod(named(objects, "Deployment", "shop")).at("initContainers", 0);
        assertThat(sidecar.text("restartPolicy")).isEqualTo("Always");
        assertThat(sidecar.text("readinessProbe")).isNull();
        assertThat(sidecar.text("startupProbe", "httpGet", "path")).isEqualTo("/livez");
        assertThat(sidecar.text("image").replace(':', ' ')).isEqualTo(version());
        Settings settings = settings(named(objects, "ConfigMap", "bdr-proxy"), sidecar);
        assertThat(sidecar.at("startupProbe", "httpGet", "port").value())
                .isEqualTo(settings.http().port());

        assertThat(apply(manifest.replace("restartPolicy: Always", "")).err()).contains("startupProbe: Forbidden");
        assertThat(apply(manifest.replace("readOnlyRoot", "readonlyRoot")).err())
                .contains("unknown field");
        assertThat(apply(manifest.replace("runAsNonRoot: true", "")).err()).contains("PodSecurity");
    }

    @Test
    void theProxyAndTheLinksGetTheirOwnSettingsAndSecrets() throws Exception {
        String patterns = "`a schema with a very long name, which a writer of YAML would fold over more than one line`";
        Path more = Files.writeString(directory.resolve("more.yaml"), """
                proxy: {settings: {limits: {max_connections: 1000000}}}
                links:
                  settings:
                    links: [{site: west, address: west.example, user: bdr, password_file: /secrets/west.db/password, exclude: ['%s']}]
                """.formatted(patterns));
        List<Document> objects =
                accepted(render("east", EAST, "--values=" + more).success());

        Settings proxy = settings(objects, "east-bdr-proxy");
        assertThat(proxy.links()).isEmpty();
        assertThat(proxy.proxy().maxConnections()).isEqualTo(1_000_000);
        assertThat(secrets(objects, "east-bdr-proxy"))
                .containsExactlyInAnyOrder("bdr", "database-ca", "proxy-tls", "app-database");
        Settings links = settings(objects, "east-bdr-links");
        assertThat(links.proxy()).isNull();
        assertThat(links.links()).hasSize(1);
        assertThat(secrets(objects, "east-bdr-links")).containsExactlyInAnyOrder("bdr", "database-ca", "west.db");
        assertThat(pod(named(objects, "Deployment", "east-bdr-links"))
                        .text("containers", 0, "image")
                        .replace(':', ' '))
                .isEqualTo(version());

        Map<?, ?> labels =
                labels(named(objects, "Deployment", "east-bdr-proxy").at("spec", "template", "metadata", "labels"));
        assertSelects(named(objects, "Service", "east-bdr-proxy").at("spec", "selector"), labels);
        assertSelects(named(objects, "Service", "east-bdr-http").at("spec", "selector"), labels);
        assertSelects(
                named(objects, "PodDisruptionBudget", "east-bdr-proxy").at("spec", "selector", "matchLabels"), labels);
        assertSelects(
                named(objects, "ServiceMonitor", "east-bdr").at("spec", "selector", "matchLabels"),
                labels(named(objects, "Service", "east-bdr-http").at("metadata", "labels")));
    }

    @Test
    void eachServerGetsOneAgentAndOnlyAgentsGetItsPassword() throws Exception {
        List<Document> objects = accepted(render("east", AGENTS).success());

        for (String agent : List.of("east-bdr-agent-e1", "east-bdr-agent-e2")) {
            assertThat(settings(objects, agent).backend().user()).isEqualTo("bdr_agent");
            assertThat(secrets(objects, agent)).containsExactlyInAnyOrder("bdr-agent", "consul");
            assertThat(named(objects, "StatefulSet", agent).text("spec", "updateStrategy", "type"))
                    .isEqualTo("OnDelete");
        }
        assertThat(settings(objects, "east-bdr-proxy").backend().user()).isEqualTo("bdr");
        assertThat(secrets(objects, "east-bdr-proxy")).containsExactlyInAnyOrder("bdr", "consul");
    }

    @Test
    void installsAndUpgradesUnderTheLongestName() {
        String release = "r".repeat(53);
        cluster.helm("lint", "--strict", CHART, EAST).run().success();
        cluster.helm("install", release, CHART, AGENTS, "--set=agents.servers[0].name=East_1")
                .run()
                .success();
        assertThat(cluster.kubectl("get", "statefulsets", "--output=jsonpath={.items[0].metadata.name}")
                        .run()
                        .success()
                        .strip())
                .hasSize(52);
        assertThat(cluster.helm("upgrade", release, CHART, AGENTS).run().success())
                .contains("one at a time");
        cluster.helm("upgrade", release, CHART, EAST).run().success();

        assertThat(cluster.kubectl("get", "deployments", "--output=name").run().success())
                .hasLineCount(2)
                .contains("-proxy", "-links");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            settings.backend.password=secret | put it in a Secret
            settings.backend.password=1234   | put it in a Secret
            settings.consul.token=secret     | put it in a Secret
            settings.site=                   | settings.site is required
            settings.backend.address=        | settings.backend.address is required
            agents.servers[0].name=e1        | agents need settings.consul
            proxy.replica=3                  | replica
            """)
    void aMistakeInTheValuesIsNamed(String value, String cause) {
        Result result = render("east", EAST, "--set=" + value);

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains(cause);
    }

    private static Result render(String release, String... values) {
        return cluster.helm("template", release, CHART).arguments(values).run();
    }

    private static Result apply(String manifest) {
        return cluster.kubectl("create", "--dry-run=server", "--validate=strict", "--filename=-")
                .input(manifest)
                .run();
    }

    private static List<Document> accepted(String manifest) {
        List<Document> objects = Document.all(manifest);
        assertThat(apply(manifest).success()).hasLineCount(objects.size());
        return objects;
    }

    private static String version() {
        return Command.bdrProxy("--version").run().success().strip();
    }

    private static Document named(List<Document> objects, String kind, String name) {
        return objects.stream()
                .filter(object -> object.text("kind").equals(kind)
                        && object.text("metadata", "name").equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Document workload(List<Document> objects, String name) {
        return named(objects, name.contains("-agent-") ? "StatefulSet" : "Deployment", name);
    }

    private static Document pod(Document workload) {
        return workload.at("spec", "template", "spec");
    }

    private static Map<?, ?> labels(Document labels) {
        return (Map<?, ?>) labels.value();
    }

    private static void assertSelects(Document selector, Map<?, ?> labels) {
        assertThat(Map.<Object, Object>copyOf(labels)).containsAllEntriesOf(labels(selector));
    }

    private static List<String> secrets(List<Document> objects, String name) {
        return pod(workload(objects, name)).items("volumes").stream()
                .map(volume -> volume.text("secret", "secretName"))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Settings settings(List<Document> objects, String name) throws IOException, SettingsException {
        return settings(
                named(objects, "ConfigMap", name), pod(workload(objects, name)).at("containers", 0));
    }

    /** As the program reads them, with a stand-in for each file of a Secret that the container mounts. */
    private static Settings settings(Document configMap, Document container) throws IOException, SettingsException {
        String text = configMap.text("data", "bdr-proxy.yaml");
        Path password = Files.writeString(directory.resolve("password"), "secret");
        String local = SECRET.matcher(text).replaceAll(path -> {
            assertThat(container.items("volumeMounts"))
                    .anyMatch(mount -> mount.text("mountPath").equals("/secrets/" + path.group(1)));
            return Matcher.quoteReplacement(
                    (path.group(2).endsWith(".crt") ? new Certificates(directory).authority() : password).toString());
        });
        return Settings.load(Files.writeString(directory.resolve("settings.yaml"), local), Map.of());
    }
}
