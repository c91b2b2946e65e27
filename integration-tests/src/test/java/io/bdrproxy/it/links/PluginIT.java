package io.bdrproxy.it.links;

import static io.bdrproxy.admin.sandbox.ServerKind.MARIADB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.PluginJar;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The link from east to west has two plugins. */
class PluginIT {
    @TempDir
    static Path directory;

    private static Path jar;
    private static Script first;
    private static Script second;

    @RegisterExtension
    static final ClassMesh MESH = new ClassMesh(
            Mesh::serverOptions,
            usual -> usual.link("east", "west", "plugins", List.of(first.entry(jar, "3s"), second.entry(jar, "1m"))));

    private Mesh mesh;
    private MeshSite west;
    private String schema;
    private Login east;

    @BeforeAll
    static void packThePluginWithALibraryThatClashesWithOurs() throws IOException {
        Path source = Files.writeString(
                directory.resolve("LoggerFactory.java"),
                "package org.slf4j; public class LoggerFactory { public static String VERSION = \"its own\"; }");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        jar = PluginJar.write(
                directory.resolve("scripted.jar"),
                ScriptedPlugin.class,
                Map.of("org/slf4j/LoggerFactory.class", Files.readAllBytes(directory.resolve("LoggerFactory.class"))));
        first = new Script(directory.resolve("first"));
        second = new Script(directory.resolve("second"));
    }

    @BeforeEach
    void startAfresh() throws Exception {
        first.reset();
        second.reset();
        mesh = MESH.of(MARIADB);
        west = mesh.west();
        schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v INT UNIQUE)");
        east = mesh.east().in(schema);
        awaitTold();
    }

    @Test
    void aPluginHearsOfTypedValuesAndTheirOriginAfterTheCommit() throws Exception {
        String create =
                "CREATE TABLE kinds (id INT PRIMARY KEY, a BIGINT UNSIGNED, b DECIMAL(6,2), c FLOAT, d DOUBLE, e BIT(10), f YEAR, g DATE, h TIME(3),"
                        + " i DATETIME(6), j TIMESTAMP(2) NULL, k VARCHAR(9) CHARSET latin1, l TEXT CHARSET utf8mb4, m BINARY(3), n BLOB, o ENUM('x','y'), p SET('x','y','z'), q POINT, r DATE, s INET6, t TINYINT)";
        east.execute(create);
        awaitTold();
        second.set("query", "SELECT COUNT(*) FROM " + schema + ".kinds");
        Instant before = Instant.now().minusSeconds(1);
        east.execute(
                "SET time_zone = '+02:00', sql_mode = ''",
                "INSERT INTO kinds VALUES (-1, 18446744073709551615, -12.5, 0.1, 1e300, b'1000000001', 2024, '2024-02-29', '-838:00:01.5',"
                        + " '1000-01-01 01:02:03.000004', '2024-01-01 02:00:00.25', 'Zoë€', '😀', 'a', x'00ff', 'y', 'z,x', POINT(1, 2), '0000-00-00', '::1', NULL)");

        awaitTold();

        assertThat(second.heard("row", schema)).singleElement().satisfies(row -> {
            assertThat(row.subList(0, 4))
                    .containsExactly(
                            "east/" + row.get(4) + "/0",
                            "none",
                            "Long:-1 BigInteger:18446744073709551615 BigDecimal:-12.50 Float:0.1 Double:1.0E300 0201 Integer:2024 LocalDate:2024-02-29"
                                    + " Duration:PT-838H-1.5S LocalDateTime:1000-01-01T01:02:03.000004 Instant:2024-01-01T00:00:00.250Z String:Zoë€ String:😀 610000 00ff"
                                    + " String:y String:x,z 000000000101000000000000000000f03f0000000000000040 String:0000-00-00 00000000000000000000000000000001 null",
                            "east");
            assertThat(Instant.parse(row.get(5))).isBetween(before, Instant.now());
            assertThat(row.get(4).split("-", -1)[1])
                    .isEqualTo(mesh.east().direct().value("SELECT @@server_id"));
        });
        assertThat(second.heard("result").getLast().get(1)).isEqualTo("1");
        assertThat(second.heard("ddl").getLast()).endsWith(schema, create, "[]");

        second.reset();
        west.in(schema).execute("INSERT INTO t VALUES (9, 9)");
        east.execute("INSERT INTO t VALUES (1, 1)", "UPDATE t SET v = 2 WHERE id = 1", "DELETE FROM t WHERE id = 1");
        awaitTold();
        assertThat(second.heard("row", schema))
                .extracting(row -> row.get(1) + " > " + row.get(2))
                .containsExactly("none > Long:1 Long:1", "Long:1 Long:1 > Long:1 Long:2", "Long:1 Long:2 > none");
        mesh.awaitQuiet();
    }

    @Test
    void afterACrashItHearsAgainWithTheSameIdsAndStillNotOfLosers() throws Exception {
        east.execute("INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
        awaitTold();
        mesh.awaitUntil(
                "the checkpoint owes nothing",
                () -> !west.direct().value("SELECT checkpoint FROM _bdr.link").contains("untold"));
        first.reset();
        second.reset();
        west.root().execute("ADMIN PAUSE BDR LINK east");
        mesh.east().root().execute("ADMIN PAUSE BDR LINK west");
        east.execute("UPDATE t SET v = v + 10");
        long written = Instant.now().getEpochSecond();
        mesh.awaitUntil("the clock ticks", () -> Instant.now().getEpochSecond() > written);
        west.in(schema).execute("UPDATE t SET v = 22 WHERE id = 2");
        second.set("applied", "hang");
        west.root().execute("ADMIN RESUME BDR LINK east");
        mesh.east().root().execute("ADMIN RESUME BDR LINK west");
        mesh.awaitUntil("the second plugin hangs", () -> !second.heard("hang").isEmpty());
        east.execute("INSERT INTO t VALUES (4, 4)");
        mesh.awaitUntil(
                "the next batch is applied",
                () -> !west.in(schema).rows("SELECT 1 FROM t WHERE id = 4").isEmpty());
        east.execute("INSERT INTO t VALUES (5, 5)");

        west.proxy().kill();
        second.set("applied", "");
        west.proxy().restart();
        awaitTold();

        assertThat(second.images(schema))
                .containsExactly("Long:1 Long:11", "Long:3 Long:13", "Long:4 Long:4", "Long:5 Long:5");
        List<List<String>> once = second.heard("row", schema);
        assertThat(once.get(1).getFirst()).endsWith("/2");
        assertThat(first.heard("row", schema))
                .isEqualTo(Stream.concat(once.stream().limit(2), once.stream()).toList());
        assertThat(second.heard("init")).containsExactly(List.of("east", "west", "its own", "false"));
        assertThat(west.proxy().log()).contains("Z WARN A line from a plugin");
        mesh.awaitEqual(schema);
    }

    @Test
    void aTransactionTooLargeForMemoryComesInSeveralResults() throws Exception {
        east.execute("CREATE TABLE large (id INT PRIMARY KEY, v LONGBLOB, w INT)");
        awaitTold();
        first.reset();
        east.execute("INSERT INTO large SELECT seq, REPEAT('x', 400), 0 FROM seq_1_to_12000");
        awaitTold();

        List<String> ids =
                first.heard("row", schema).stream().map(List::getFirst).toList();
        String origin = ids.getFirst().replaceFirst("0$", "");
        assertThat(ids)
                .isEqualTo(IntStream.range(0, 12_000)
                        .mapToObj(index -> origin + index)
                        .toList());
        assertThat(first.heard("result"))
                .hasSizeGreaterThan(2)
                .allMatch(result -> Integer.parseInt(result.getFirst()) < 6000);
    }

    @Test
    void pluginsAreAskedInOrderAboutRowsThatFail() throws Exception {
        atWestAlone("INSERT INTO t VALUES (100, 1), (200, 2), (300, 3), (400, 4)");
        first.set("query", "SELECT id FROM " + schema + ".t WHERE v = 1");
        second.set("query", "DELETE FROM " + schema + ".t RETURNING id");
        second.set("failed", "skip");
        east.execute("INSERT INTO t VALUES (10, 10), (1, 1)");
        awaitTold();
        assertThat(first.heard("failure")).singleElement().satisfies(failure -> {
            assertThat(failure).startsWith("1062", "1", "[Long:10 Long:10, Long:1 Long:1]", "", "100");
            assertThat(failure.getLast()).contains("Duplicate entry");
        });
        assertThat(second.heard("failure")).singleElement().asInstanceOf(LIST).contains("error 1792");

        first.set("failed", "INSERT INTO t VALUES (2, 20) -- moved\nUPDATE t SET v = v + 1 WHERE id = 2");
        east.execute("INSERT INTO t VALUES (2, 2)");
        awaitTold();

        first.set("failed", "retry");
        east.execute("INSERT INTO t VALUES (3, 3)");
        mesh.awaitUntil(
                "it is tried a third time",
                () -> !first.heard("failure", "1062", "3").isEmpty());
        atWestAlone("DELETE FROM t WHERE id = 300");
        awaitTold();
        assertThat(second.heard("failure")).hasSize(1);

        first.set("failed", "throw");
        east.execute("INSERT INTO t VALUES (4, 4)");
        west.awaitStopped("east", "The plugin scripted failed with java.lang.NoClassDefFoundError: as scripted");
        first.set("failed", "");
        second.set("failed", "");
        resumeInVain();
        west.awaitLink(
                "east",
                "waits for the operator",
                link -> link.error().contains("Duplicate entry")
                        && !link.error().contains("plugin"));
        west.root().execute("ADMIN SKIP BDR LINK east");
        awaitTold();

        assertThat(west.in(schema).value("SELECT GROUP_CONCAT(id, '=', v ORDER BY id) FROM t WHERE id < 100"))
                .isEqualTo("2=21,3=3");
        assertThat(second.images(schema)).containsExactly("Long:3 Long:3");
        assertThat(onRecord(3))
                .satisfiesExactly(
                        skip -> assertThat(skip)
                                .startsWith("skip plugin scripted")
                                .contains("Duplicate entry '1'"),
                        replace -> assertThat(replace)
                                .startsWith("replace plugin scripted")
                                .contains("VALUES (2, 20)"),
                        operators -> assertThat(operators).startsWith("skip root"));
    }

    @Test
    void aPluginDecidesAboutDdlThatFails() throws Exception {
        atWestAlone("CREATE TABLE a (x INT)", "CREATE TABLE b (x INT)", "CREATE TABLE c (x INT)");
        second.reset();
        second.set("failed", "skip");
        east.execute("CREATE TABLE a (id INT PRIMARY KEY)");
        awaitTold();
        second.set("failed", "DROP TABLE b\nCREATE TABLE b (id INT PRIMARY KEY)");
        east.execute("CREATE TABLE b (id INT PRIMARY KEY)", "INSERT INTO b VALUES (1)");
        awaitTold();
        second.set("failed", "retry");
        east.execute("CREATE TABLE c (id INT PRIMARY KEY)");
        mesh.awaitUntil(
                "it is tried again",
                () -> !second.heard("failure", "1050", "2", "CREATE TABLE c (id INT PRIMARY KEY)")
                        .isEmpty());
        atWestAlone("DROP TABLE c");
        awaitTold();

        mesh.awaitEqual(schema + ".b", schema + ".c");
        assertThat(second.heard("ddl"))
                .extracting(ddl -> ddl.get(2) + " " + ddl.get(3))
                .containsExactly(
                        "CREATE TABLE b (id INT PRIMARY KEY) [DROP TABLE b, CREATE TABLE b (id INT PRIMARY KEY)]",
                        "CREATE TABLE c (id INT PRIMARY KEY) []");
        assertThat(onRecord(2))
                .satisfiesExactly(
                        skip -> assertThat(skip)
                                .startsWith("skip plugin scripted")
                                .contains("already exists"),
                        replace -> assertThat(replace)
                                .startsWith("replace plugin scripted")
                                .contains("DROP TABLE b"));
    }

    @Test
    void aReplacementThatFailsPartwayIsOnRecordAndNeverRunsAgain() throws Exception {
        atWestAlone("CREATE TABLE half (runs INT)", "INSERT INTO half VALUES (0)");
        second.reset();
        second.set("failed", "UPDATE half SET runs = runs + 1\nDROP TABLE absent");
        east.execute("CREATE TABLE half (id INT PRIMARY KEY)");
        mesh.west().awaitStopped("east", "the first 1 statements of its replacement have run");

        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.west().awaitStopped("east", "no plugin is asked again");
        assertThat(mesh.west().in(schema).value("SELECT runs FROM half")).isEqualTo("1");
        assertThat(onRecord(1).getFirst()).startsWith("partial plugin scripted");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        awaitTold();
    }

    @Test
    void aPluginSeesAConflictThatNoRuleSettles() throws Exception {
        west.root().execute("ADMIN PAUSE BDR LINK east");
        east.execute("INSERT INTO t VALUES (6, 6), (7, 1)");
        west.in(schema).execute("INSERT INTO t VALUES (7, 2)");
        mesh.east().awaitStopped("west", "was inserted with different values");
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        first.set("failed", "REPLACE INTO t VALUES (6, 6), (7, 1)");
        west.root().execute("ADMIN RESUME BDR LINK east");

        mesh.awaitEqual(schema);
        assertThat(first.heard("failure")).singleElement().satisfies(failure -> {
            assertThat(failure).startsWith("0", "1", "[Long:6 Long:6, Long:7 Long:1]", "Long:7 Long:1");
            assertThat(failure.getLast()).contains("was inserted with different values");
        });
    }

    @Test
    void aPluginThatThrowsOrHangsStopsOnlyItsLinkAndLosesNothing() throws Exception {
        second.set("applied", "throw");
        east.execute("INSERT INTO t VALUES (1, 1)");
        west.awaitStopped("east", "The plugin scripted failed with java.lang.IllegalStateException: as scripted.");
        mesh.awaitUntil(
                "it has been called four times", () -> second.heard("throw").size() >= 4);
        assertThat(first.images(schema))
                .as("what the sound plugin hears meanwhile")
                .hasSizeBetween(1, 2);
        second.set("applied", "");
        awaitTold();

        first.set("applied", "hang");
        east.execute("INSERT INTO t VALUES (2, 2)");
        west.awaitStopped("east", "The plugin scripted has not returned within its timeout of 3.0 s.");
        east.execute("INSERT INTO t VALUES (3, 3)");
        west.in(schema).execute("INSERT INTO t VALUES (4, 4)");
        mesh.east().awaitCaughtUp("west");
        assertThat(west.in(schema).value("SELECT GROUP_CONCAT(id ORDER BY id) FROM t"))
                .isEqualTo("1,2,4");
        first.set("applied", "");
        awaitTold();

        assertThat(second.images(schema).stream().distinct())
                .containsExactly("Long:1 Long:1", "Long:2 Long:2", "Long:3 Long:3");
        mesh.awaitEqual(schema);
        assertThat(west.proxy().stop().exitCode()).isZero();
        assertThat(List.of(first.heard("close"), second.heard("close"))).allMatch(calls -> calls.size() == 1);
        west.proxy().restart();
    }

    @Test
    void aPluginThatCannotStartEndsRunAndFailsCheck() throws IOException {
        Map<Map<String, Object>, String> causes = Map.of(
                Map.of("name", "scripted", "jar", "absent.jar"), "absent.jar does not exist",
                Map.of(
                                "name",
                                "scripted",
                                "jar",
                                Files.writeString(directory.resolve("text.jar"), "text")
                                        .toString()),
                        "text.jar cannot be read as a jar",
                Map.of("name", "other", "jar", jar.toString()), "holds no plugin of that name, only scripted",
                Map.of("name", "scripted", "jar", jar.toString()),
                        "the plugin scripted of the link from east cannot start: files must be given");
        causes.forEach((plugin, cause) -> {
            Result run = command("run", List.of(plugin));
            assertThat(run.exitCode()).as("%s", run).isEqualTo(2);
            assertThat((run.out() + run.err()).lines())
                    .singleElement()
                    .asString()
                    .contains(cause);
        });

        Result check = command(
                "check",
                List.of(first.entry(jar, "1m"), Map.of("name", "kafka", "config", Map.of("topic", "changes"))));
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.out())
                .contains(
                        "the plugin scripted of the link from east loads",
                        "problem: the plugin kafka of the link from east cannot start: bootstrap_servers");
    }

    private Result command(String name, List<Map<String, Object>> plugins) {
        Map<String, Object> link =
                new HashMap<>(MeshConfiguration.linkFrom("east", mesh.east().database()));
        link.put("plugins", plugins);
        Path file = Proxy.on(west.database())
                .set("site", "west")
                .set("links", List.of(link))
                .writeTo(directory);
        return Command.bdrProxy(name, "--config", file.toString()).run();
    }

    private void resumeInVain() {
        try {
            west.root().execute("ADMIN RESUME BDR LINK east");
        } catch (SQLException stoppedAgain) {
            assertThat(stoppedAgain.getMessage()).contains("Duplicate entry");
        }
    }

    private void atWestAlone(String... statements) throws SQLException {
        west.direct()
                .in(schema)
                .execute(Stream.concat(Stream.of("SET sql_log_bin = 0"), Stream.of(statements))
                        .toArray(String[]::new));
    }

    private List<String> onRecord(int last) throws SQLException {
        return west
                .direct()
                .rows(
                        "SELECT CONCAT_WS(' ', action, decided_by, reason, replacement) FROM _bdr.intervention WHERE site = 'west' ORDER BY id DESC LIMIT "
                                + last)
                .reversed()
                .stream()
                .map(List::getFirst)
                .toList();
    }

    /** Waits until the last plugin has heard of all that east has committed by now. */
    private void awaitTold() throws SQLException {
        west.awaitCaughtUp("east");
        String marker = "String:east Long:"
                + west.direct().value("SELECT MAX(serial) FROM " + Mesh.MARKERS + ".marker WHERE site = 'east'");
        mesh.awaitUntil(
                "the plugins have heard all", () -> second.images(Mesh.MARKERS).contains(marker));
    }
}
