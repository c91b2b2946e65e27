package io.bdrproxy.it.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.opentest4j.TestAbortedException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line. Tables go to standard output, and progress to standard error. */
@Command(
        name = "benchmark",
        showDefaultValues = true,
        description =
                "Compares bdr-proxy with a direct connection and with HAProxy in TCP mode, and its links with the servers' own replication. Needs Linux.")
public final class Benchmark implements Callable<Integer> {
    @Parameters(
            paramLabel = "MEASURE",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Measure> measures = List.of(Measure.values());

    @Option(names = "--seconds", description = "The length of one sample.")
    double seconds = 1;

    @Option(names = "--rounds", description = "Samples of each load on each route.")
    int rounds = 5;

    @Option(names = "--statements", description = "DDL statements in a row, of each kind.")
    int statements = 1000;

    @Option(names = "--size", description = "The length of each backlog, as a multiple of the usual one.")
    double size = 1;

    @Option(
            names = "--only",
            paramLabel = "TEXT",
            description = "Only the loads whose name holds this text, or one of several with | between them.")
    String only = "";

    @Option(names = "--accounts", description = "Follow a DNS name, and track the sessions so that they could move.")
    boolean accounts;

    @Option(names = "--server", description = "MYSQL or MARIADB.")
    ServerKind server = ServerKind.MYSQL;

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (seconds <= 0 || rounds < 1 || statements < 1 || size <= 0) {
            System.err.println("benchmark: --seconds, --rounds, --statements and --size must be above zero");
            return 2;
        }
        PrintStream report = System.out;
        System.setOut(System.err);
        Plan plan = new Plan(Duration.ofMillis(Math.round(seconds * 1000)), rounds, statements, size, only, accounts);
        try (var benches = new Benches(server, plan)) {
            report.printf(
                    "%s; Java %s; %d cores (%s). Medians of %d rounds of %s s, role primary.%n",
                    System.getProperty("os.name") + " " + System.getProperty("os.version"),
                    Runtime.version(),
                    Runtime.getRuntime().availableProcessors(),
                    processor(),
                    rounds,
                    seconds);
            for (Measure measure : measures) {
                report.printf("%n%s", measure.take(benches));
            }
            report.printf("%n%s.%n", benches.versions());
            return 0;
        } catch (TestAbortedException missing) {
            System.err.println("benchmark: " + missing.getMessage());
            return 2;
        }
    }

    private static String processor() throws Exception {
        return Files.readAllLines(Path.of("/proc/cpuinfo"), UTF_8).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    }
}
