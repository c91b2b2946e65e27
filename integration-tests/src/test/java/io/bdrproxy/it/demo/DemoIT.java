package io.bdrproxy.it.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Costly(ServerKind.MARIADB)
class DemoIT {
    @TempDir
    Path temporary;

    @EachKind
    void whatItPrintsWorksAndCtrlCRemovesEverything(ServerKind kind) throws SQLException {
        try (Running demo = start(kind)) {
            demo.awaitUntil("it is up", () -> demo.out().contains("Ctrl-C"));
            assertThat(demo.out())
                    .containsSubsequence(
                            "east> SELECT",
                            "Grace",
                            "ADD COLUMN note TEXT;",
                            "west> SELECT",
                            "note\n",
                            "DROP COLUMN total;\n  ERROR 8263 (HY000)")
                    .containsOnlyOnce("ERROR");
            // Two new links start at once, so the quicker may have to wait for the other.
            assertThat(demo.out().lines().filter(line -> line.contains("WARN")))
                    .allMatch(line -> line.contains("to get its position"));
            String settled = last(demo, "(?s)is kept:(.*?)\n\n");
            boolean westWon = settled.contains("19.90  by courier");
            assertThat(settled)
                    .containsSubsequence(
                            "east>",
                            westWon ? "by courier" : "by post",
                            "west>",
                            westWon ? "by courier" : "by post",
                            "LOSING_ROW",
                            westWon ? "by post" : "by courier");

            assertThat(typeWhatItSuggests(demo, "At east:")).contains("nonreplicable");
            await().untilAsserted(() -> assertThat(typeWhatItSuggests(demo, "At west:"))
                    .contains("Edsger", "CREATE INDEX", "east\trunning"));

            try (Connection connection = DriverManager.getConnection(last(demo, "(jdbc:\\S+)"))) {
                assertThat(Queries.column(connection, "SHOW COLUMNS FROM orders"))
                        .containsExactly("id", "customer", "total", "note");
                Queries.execute(connection, "BEGIN", "DELETE FROM orders");
                assertThat(temporary).isNotEmptyDirectory();
                assertRemovedBy("INT", demo);
                connection.abort(Runnable::run);
            }
        }
    }

    @EachKind
    @Thorough
    void theElectionSurvivesAWeightChangeAndAKillAndWhatItPrintsWorks(ServerKind kind) {
        Needs.consul().close();
        try (Running demo = start(kind, "--election")) {
            demo.awaitUntil("it is up", () -> demo.out().contains("Ctrl-C"));

            assertThat(demo.out())
                    .containsPattern(
                            "(?s)e1 +\\S+ +yes +master.*weight 40.*e2 +\\S+ +yes +master.*SIGKILL.*e1 +\\S+ +yes +master.*e2 +\\S+ +no +down")
                    .containsSubsequence("SELECT * FROM orders", "Ada", "Grace", "Barbara")
                    .doesNotContain("ERROR", "WARN");
            assertThat(typeWhatItSuggests(demo, "Through the proxy:"))
                    .containsPattern("e2\\t\\S+\\tyes")
                    .endsWith("\t4\n");

            assertThat(Command.of("/bin/sh", "-c", last(demo, "(curl .*)"))
                            .run()
                            .success())
                    .contains("true");
            await().untilAsserted(() ->
                    assertThat(typeWhatItSuggests(demo, "Through the proxy:")).containsPattern("e3\\t\\S+\\tyes"));
            assertRemovedBy("INT", demo);
        }
    }

    @Test
    void aSignalWhileTheServerIsStartingRemovesEverything() {
        try (Running demo = start(Needs.anyKind())) {
            demo.awaitUntil(
                    "it makes a data directory",
                    () -> children(demo).stream()
                            .anyMatch(child ->
                                    child.info().commandLine().orElse("").contains("--datadir")));
            assertRemovedBy("TERM", demo);
        }
    }

    @Test
    void evenAKilledDemoLeavesNothing() {
        try (Running demo = start(Needs.anyKind())) {
            demo.awaitUntil("it is up", () -> demo.out().contains("Ctrl-C"));
            int serverPort = Integer.parseInt(last(demo, "in front of \\S+:(\\d+)"));
            assertThat(Loopback.isFree(serverPort)).isFalse();

            demo.signal("KILL");

            await().untilAsserted(() -> assertThat(temporary).isEmptyDirectory());
            await().until(() -> Loopback.isFree(serverPort));
        }
    }

    @Test
    void aTakenPortIsNamedBeforeAnythingStarts() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Result result =
                    Command.bdrProxy("demo", "--port=" + taken.getLocalPort()).run();
            assertThat(result.exitCode()).isEqualTo(2);
            assertThat(result.out()).isEmpty();
            assertThat(result.err()).hasLineCount(1).contains("port " + taken.getLocalPort());
        }
    }

    private static String typeWhatItSuggests(Running demo, String heading) {
        return Command.of("/bin/sh", "-c", last(demo, heading + "\n(.*)"))
                .input(last(demo, heading + "\n.*\n\n((?:.+\n)+)"))
                .run()
                .success();
    }

    private Running start(ServerKind kind, String... options) {
        return Command.bdrProxy("demo", "--server=" + kind.name(), "--port=" + Loopback.freePort())
                .arguments(options)
                .environment("BDR_JAVA_OPTS", Command.QUICK_START + " -Djava.io.tmpdir=" + temporary)
                .timeout(Duration.ofMinutes(4))
                .interruptible()
                .start();
    }

    private void assertRemovedBy(String signal, Running demo) {
        List<ProcessHandle> children = children(demo);
        demo.signal(signal);
        Result result = demo.awaitExit();
        assertThat(result.success()).endsWith("Removed the demo.\n");
        assertThat(result.err()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
        // A process that has ended but has not been reaped has no command.
        await().until(() ->
                children.stream().allMatch(child -> child.info().command().isEmpty()));
    }

    private static List<ProcessHandle> children(Running demo) {
        return ProcessHandle.of(demo.pid()).stream()
                .flatMap(ProcessHandle::descendants)
                .toList();
    }

    private static String last(Running demo, String pattern) {
        return Pattern.compile(pattern)
                .matcher(demo.out())
                .results()
                .map(match -> match.group(1))
                .toList()
                .getLast();
    }
}
