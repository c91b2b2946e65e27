package io.bdrproxy.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The alert rules, the dashboard and their page in the manual, against what the program exports. */
class MonitoringFilesIT {
    private static final Path RULES = Path.of("../deploy/monitoring/alerts.yaml");
    private static final Path RULE_TESTS = Path.of("../deploy/monitoring/alerts.test.yaml");
    private static final Path DASHBOARD = Path.of("../deploy/monitoring/dashboard.json");
    private static final Path MANUAL = Path.of("../docs/monitoring.md");

    private static final String METRIC = "\\b((?:bdr|process|jvm)_[a-z_]+)";

    /** Each process's own answer: one with a proxy and a link, and an agent. */
    private static List<String> answers;

    @BeforeAll
    static void scrape() throws Exception {
        MeshSite east = Mesh.shared(Needs.anyKind()).east();
        // With no Consul there, the agent knows of no server to touch.
        try (Proxy agent = Proxy.on(east.database())
                .set("listen", null)
                .set("backend.address", null)
                .set("consul.addresses", List.of(Loopback.HOST + ":" + Loopback.freePort()))
                .set("consul.cluster", "shop")
                .set("agent.server", "e1")
                .launch()) {
            agent.awaitLive();
            answers = List.of(
                    east.proxy().get("/metrics").body(), agent.get("/metrics").body());
        }
    }

    @Test
    void eachMetricAndLabelThatTheyNameIsExported() throws Exception {

        String scraped = String.join("", answers);
        String queries = Files.readString(RULES) + String.join("\n", dashboardQueries());
        assertThat(find(METRIC, queries)).hasSizeGreaterThan(20).isSubsetOf(find("(?m)^" + METRIC, scraped));
        assertThat(find("([a-z]+=\"[a-z_]+\")", queries.replace("!=", "=")))
                .isNotEmpty()
                .isSubsetOf(find("([a-z]+=\"[a-z_]+\")", scraped));
        assertThat(find(METRIC, Files.readString(MANUAL))).containsAll(find("(?m)^" + METRIC, scraped));
    }

    @Test
    void eachAlertIsExplainedAndHasACaseInWhichItFires() throws IOException {
        Set<String> alerts = find("alert: (\\w+)", Files.readString(RULES));
        assertThat(alerts)
                .isNotEmpty()
                .isEqualTo(find("(?m)^### (Bdr\\w+)", Files.readString(MANUAL)))
                .isEqualTo(find("alertname=\"(\\w+)", Files.readString(RULE_TESTS)));
    }

    @Test
    @Thorough
    void promtoolAcceptsTheMetricsTheRulesAndTheQueries(@TempDir Path scratch) throws Exception {
        answers.forEach(answer ->
                Command.tool("promtool", "check", "metrics").input(answer).run().success());
        Command.tool("promtool", "test", "rules", RULE_TESTS.toString()).run().success();

        List<Map<String, String>> rules = new ArrayList<>();
        for (String query : dashboardQueries()) {
            rules.add(Map.of("record", "query" + rules.size(), "expr", query.replace("$__rate_interval", "1m")));
        }
        Path panels = Files.writeString(
                scratch.resolve("panels.yaml"),
                new Yaml().dump(Map.of("groups", List.of(Map.of("name", "panels", "rules", rules)))));
        Command.tool("promtool", "check", "rules", RULES.toString(), panels.toString())
                .run()
                .success();
    }

    private static List<String> dashboardQueries() throws IOException {
        return JsonParser.parseString(Files.readString(DASHBOARD))
                .getAsJsonObject()
                .getAsJsonArray("panels")
                .asList()
                .stream()
                .map(panel -> panel.getAsJsonObject().getAsJsonArray("targets"))
                .filter(Objects::nonNull)
                .flatMap(targets -> targets.asList().stream())
                .map(target -> target.getAsJsonObject().get("expr").getAsString())
                .toList();
    }

    private static Set<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }
}
