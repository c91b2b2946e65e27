package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.it.harness.Broker;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.PluginJar;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How much of its drain rate a link keeps with a plugin. Kafka's broker shares the machine. */
final class PluginDrain {
    private final LinkBench bench;
    private final Backlog backlog;
    private final MeshSite west;
    private final Table table;
    private double secondsWithNone;

    private PluginDrain(LinkBench bench, Backlog backlog) {
        this.bench = bench;
        this.backlog = backlog;
        west = bench.mesh.west();
        table = new Table(
                "Draining " + backlog.name() + " with a plugin",
                "Plugin",
                "Link, s",
                "Range",
                "Transactions a second",
                "Rate kept, %",
                "Link's process, CPU s");
    }

    static Table take(LinkBench bench) throws Exception {
        Backlog backlog = bench.plan.only().isEmpty()
                ? Backlogs.PAYMENTS
                : Backlogs.chosen(bench.plan).getFirst();
        var drain = new PluginDrain(bench, backlog);
        bench.orderReplicas("STOP REPLICA");
        try (Scratch scratch = Scratch.create();
                var broker = new Broker()) {
            Path idle = PluginJar.write(scratch.directory().resolve("idle.jar"), IdlePlugin.class, Map.of());
            drain.take("None", List.of());
            drain.take("One that does nothing", List.of(Map.of("name", "idle", "jar", idle.toString())));
            broker.start();
            drain.take("kafka", kafka(broker, true));
            drain.take("kafka, with `schemas: false`", kafka(broker, false));
            drain.restartWith(List.of());
        }
        bench.orderReplicas("START REPLICA");
        return drain.table;
    }

    private static List<Map<String, Object>> kafka(Broker broker, boolean schemas) {
        return List.of(Map.of(
                "name",
                "kafka",
                "config",
                Map.of("bootstrap_servers", broker.address(), "topic", "changes", "schemas", schemas)));
    }

    /** Each plugin gets a new process and new tables. The first round only warms the process up. */
    private void take(String name, List<Map<String, Object>> plugins) throws Exception {
        restartWith(plugins);
        String schema = backlog.prepare(bench.mesh, bench.plan);
        var process = new CpuClock(west.proxy().process().pid());
        var seconds = new Series();
        var cpu = new Series();
        for (int round = 0; round <= bench.plan.rounds(); round++) {
            bench.rotateLogs();
            west.root().execute("ADMIN PAUSE BDR LINK east");
            backlog.write(bench.mesh.east(), schema, bench.plan, round);
            long before = process.nanos();
            double taken = secondsUntilMark(west.root(), "ADMIN RESUME BDR LINK east");
            // A link runs at most two batches ahead of its plugins, so after two more they have heard the whole
            // backlog.
            for (int batch = 0; batch < 2; batch++) {
                taken += secondsUntilMark(west.direct(), "DO 0");
            }
            System.err.printf("%s: %.2f s%n", name, taken);
            if (round > 0) {
                seconds.add(taken);
                cpu.add((process.nanos() - before) / 1e9);
            }
        }
        bench.mesh.awaitEqual(schema);
        if (plugins.isEmpty()) {
            secondsWithNone = seconds.median();
        }
        table.add(
                name,
                seconds.median(),
                "%.2f–%.2f".formatted(seconds.lowest(), seconds.highest()),
                backlog.length(bench.plan) / seconds.median(),
                100 * secondsWithNone / seconds.median(),
                cpu.median());
    }

    private double secondsUntilMark(Login orders, String statement) throws SQLException {
        return LinkBench.secondsUntil(List.of(orders), statement, List.of(west.database()), bench.mark());
    }

    private void restartWith(List<Map<String, Object>> plugins) {
        Map<String, Object> link = new HashMap<>(
                MeshConfiguration.linkFrom("east", bench.mesh.east().database()));
        if (!plugins.isEmpty()) {
            link.put("plugins", plugins);
        }
        west.configuration().set("links", List.of(link));
        west.proxy().restart();
    }
}
