package io.bdrproxy.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.verify.VerifyRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** {@code bdr-proxy verify} beside {@code pt-table-sync --print}, each as a whole process, on rows like sysbench's. */
final class Verification {
    private static final List<Integer> SIZES = List.of(100_000, 1_000_000);
    private static final int DIFFERENCES = 5;

    private record Sample(double seconds, double megabytes, String out) {}

    private Verification() {}

    static Table take(Benches benches) throws Exception {
        var table = new Table(
                "Finding " + DIFFERENCES + " rows that differ",
                "Rows",
                "verify, s",
                "pt-table-sync, s",
                "Ratio",
                "Range",
                "verify, MB",
                "pt-table-sync, MB");
        Path directory = Files.createTempDirectory("verify");
        try (Mesh mesh = benches.sites()) {
            for (int rows : SIZES) {
                take(mesh, rows, benches.plan().rounds(), directory, table);
            }
        } finally {
            try (Stream<Path> files = Files.walk(directory)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
        return table;
    }

    private static void take(Mesh mesh, int rows, int rounds, Path directory, Table table) throws Exception {
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL)");
        List<Callable<MeshSite>> loads = mesh.sites().stream()
                .<Callable<MeshSite>>map(site -> () -> {
                    VerifyRun.unlogged(
                            site,
                            schema,
                            "INSERT INTO t SELECT n, CRC32(n) % 1000000, LEFT(SHA2(n, 512), 119), LEFT(SHA2(-n, 256), 59) FROM "
                                    + VerifyRun.numbers(rows) + " ORDER BY n",
                            "ANALYZE TABLE t");
                    return site;
                })
                .toList();
        try (var loaders = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<MeshSite> load : loaders.invokeAll(loads)) {
                load.get();
            }
        }
        VerifyRun.unlogged(mesh.west(), schema, "UPDATE t SET k = k + 1 WHERE id % " + rows / DIFFERENCES + " = 4321");
        var ours = new ArrayList<Sample>();
        var theirs = new ArrayList<Sample>();
        var ratio = new Series();
        for (int round = 0; round < rounds; round++) {
            ours.add(sample(VerifyRun.command(mesh.east(), directory, "--tables", schema)
                    .environment("BDR_JAVA_OPTS", System.getenv().getOrDefault("BDR_JAVA_OPTS", ""))));
            theirs.add(sample(Command.tool(
                            "pt-table-sync",
                            "--print",
                            "--no-version-check",
                            // Its check is a statement that MySQL 8.4 no longer has.
                            "--no-check-slave",
                            source(mesh.east(), schema),
                            source(mesh.west(), schema))
                    .timeout(Duration.ofMinutes(10))));
            assertThat(ours.getLast().out().lines().filter(line -> line.startsWith("differs: ")))
                    .as(ours.getLast().out())
                    .hasSize(DIFFERENCES);
            assertThat(theirs.getLast().out().lines().filter(line -> line.startsWith("UPDATE ")))
                    .as(theirs.getLast().out())
                    .hasSize(DIFFERENCES);
            ratio.add(theirs.getLast().seconds() / ours.getLast().seconds());
            System.err.printf(
                    "%,d rows: verify %.2f s, pt-table-sync %.2f s%n",
                    rows, ours.getLast().seconds(), theirs.getLast().seconds());
        }
        table.add(
                "%,d".formatted(rows),
                Series.of(ours, Sample::seconds).median(),
                Series.of(theirs, Sample::seconds).median(),
                ratio.median(),
                "%.1f–%.1f".formatted(ratio.lowest(), ratio.highest()),
                Series.of(ours, Sample::megabytes).highest(),
                Series.of(theirs, Sample::megabytes).highest());
    }

    private static String source(MeshSite site, String schema) {
        Login root = site.direct();
        return "h=%s,P=%d,u=%s,p=%s,D=%s,t=t".formatted(root.host(), root.port(), root.user(), root.password(), schema);
    }

    private static Sample sample(Command command) throws InterruptedException {
        long start = System.nanoTime();
        try (Running running = command.start()) {
            double peak = 0;
            while (running.isAlive()) {
                peak = Math.max(peak, peakMegabytes(running.pid()));
                Thread.sleep(20);
            }
            return new Sample((System.nanoTime() - start) / 1e9, peak, running.out() + running.err());
        }
    }

    /** 0 once the process has ended. */
    private static double peakMegabytes(long pid) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
