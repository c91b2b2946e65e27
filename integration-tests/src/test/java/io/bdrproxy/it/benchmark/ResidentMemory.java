package io.bdrproxy.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Resident memory through the stages of one life, in new processes that no other measure has touched. */
final class ResidentMemory {
    private static final int CONNECTIONS = 2000;
    private static final int ROW_BYTES = (1 << 30) / Load.ROWS + 1;
    private static final Duration GLANCE = Duration.ofMillis(100);

    private ResidentMemory() {}

    static Table take(Bench bench) throws Exception {
        try (Route haproxy = Route.haproxy(bench.database, bench.scratch);
                Route proxy = Route.proxy(bench.database, bench.plan)) {
            Map<String, Double> theirs = stages(bench, haproxy);
            Map<String, Double> ours = stages(bench, proxy);
            Table table = new Table("Resident memory", "Stage, in this order", "HAProxy, MB", "bdr-proxy, MB");
            ours.forEach((stage, megabytes) -> table.add(stage, theirs.get(stage), megabytes));
            return table;
        }
    }

    private static Map<String, Double> stages(Bench bench, Route route) throws Exception {
        System.err.println("Resident memory: " + route.name());
        Map<String, Double> stages = new LinkedHashMap<>();
        stages.put("just started", route.residentMegabytes());
        bench.warmUp(route, Sysbench.pointSelects(32));
        stages.put("after point selects from 32 clients", route.residentMegabytes());
        List<Connection> connections = new ArrayList<>();
        try {
            while (connections.size() < CONNECTIONS) {
                connections.add(bench.connect(route));
                Queries.value(connections.getLast(), "SELECT 1");
            }
            stages.put("with 2,000 connections", route.residentMegabytes());
            stages.put(
                    "with those, the peak under a 1 GB result to a slow reader",
                    peakUnderSlowReader(bench, route, connections.getFirst()));
        } finally {
            for (Connection connection : connections) {
                connection.close();
            }
        }
        return stages;
    }

    /** The reader stops for the length of two samples, then rests after every 10 MB. */
    private static double peakUnderSlowReader(Bench bench, Route route, Connection connection) throws Exception {
        Series megabytes = new Series();
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(1);
            ResultSet rows = statement.executeQuery("SELECT REPEAT('x', " + ROW_BYTES + ") FROM sbtest1");
            for (long left = bench.plan.sample().multipliedBy(2).dividedBy(GLANCE); left > 0; left--) {
                Thread.sleep(GLANCE);
                megabytes.add(route.residentMegabytes());
            }
            long bytes = 0;
            for (int row = 0; rows.next(); row++) {
                bytes += rows.getBytes(1).length;
                if (row % 1000 == 0) {
                    Thread.sleep(20);
                    megabytes.add(route.residentMegabytes());
                }
            }
            assertThat(bytes).isEqualTo((long) ROW_BYTES * Load.ROWS);
        }
        return megabytes.highest();
    }
}
