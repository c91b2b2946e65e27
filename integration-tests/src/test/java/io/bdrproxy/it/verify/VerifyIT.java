package io.bdrproxy.it.verify;

import static io.bdrproxy.it.verify.VerifyRun.numbers;
import static io.bdrproxy.it.verify.VerifyRun.unlogged;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.harness.Thorough;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code verify} finds, and what it does not take for a difference. */
class VerifyIT {
    @TempDir
    Path directory;

    @EachKind
    void namesEachDifferenceAndRepairsOnlyWhenAsked(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(20), b VARCHAR(20), x DOUBLE, f FLOAT, big TEXT)",
                "INSERT INTO t SELECT n * 2, 'a', 'b', -1.2345678901234567e-15, 1.0000001, 'long' FROM "
                        + numbers(3000),
                "UPDATE t SET a = '', b = NULL WHERE id = 4",
                "UPDATE t SET a = '1:x,', b = 'y' WHERE id = 10",
                "UPDATE t SET a = 'other' WHERE id = 14",
                "CREATE TABLE pair (name VARCHAR(9) COLLATE utf8mb4_general_ci, raw VARBINARY(4), v INT, PRIMARY KEY (name, raw))",
                "INSERT INTO pair SELECT CONCAT(IF(n % 2, 'k', 'K'), n % 7), UNHEX(HEX(n)), n FROM " + numbers(2000),
                "CREATE TABLE bag (v VARCHAR(9))",
                "INSERT INTO bag VALUES ('twice'), ('twice'), ('x'), ('same')");
        unlogged(
                mesh.west(),
                schema,
                "UPDATE t SET a = 'b', b = 'a' WHERE id = 2",
                "UPDATE t SET a = NULL, b = '' WHERE id = 4",
                "UPDATE t SET a = 'A' WHERE id = 6",
                "UPDATE t SET b = 'b ' WHERE id = 8",
                "UPDATE t SET a = '', b = 'x,1:y' WHERE id = 10",
                "UPDATE t SET a = IF(id = 12, 'other', 'a') WHERE id IN (12, 14)",
                "UPDATE t SET x = -1.234567890123457e-15 WHERE id = 2000",
                "UPDATE t SET f = 1.0000002 WHERE id = 3000",
                "UPDATE t SET big = 'lonG' WHERE id = 4000",
                "DELETE FROM t WHERE id = 5000",
                "INSERT INTO t (id) VALUES (-1), (99999)",
                "UPDATE pair SET name = 'K1' WHERE v = 1",
                "UPDATE pair SET v = 0 WHERE v = 1500",
                "DELETE FROM bag WHERE v = 'twice'",
                "UPDATE bag SET v = 'X' WHERE v = 'x'");
        List<List<String>> drifted = mesh.west().direct().in(schema).rows("SELECT * FROM t");

        VerifyRun plan = VerifyRun.of(mesh.east(), directory, "--tables", schema, "--repair-from", "east")
                .exits(1);

        assertThat(plan.lines("differs", schema))
                .map(line -> line.replaceFirst("; east has.*", ""))
                .containsExactlyInAnyOrder(
                        "t {\"id\": 2}: in a, b",
                        "t {\"id\": 4}: in a, b",
                        "t {\"id\": 6}: in a",
                        "t {\"id\": 8}: in b",
                        "t {\"id\": 10}: in a, b",
                        "t {\"id\": 12}: in a",
                        "t {\"id\": 14}: in a",
                        "t {\"id\": 2000}: in x",
                        "t {\"id\": 3000}: in f",
                        "t {\"id\": 4000}: in big",
                        "t {\"id\": 5000}: missing at west",
                        "t {\"id\": -1}: missing at east",
                        "t {\"id\": 99999}: missing at east",
                        "pair {\"name\": \"k1\", \"raw\": \"0x01\"}: in name",
                        "pair {\"name\": \"K2\", \"raw\": \"0x05DC\"}: in v",
                        "bag {\"v\": \"twice\"}: 2 at east; missing at west",
                        "bag {\"v\": \"x\"}: missing at west",
                        "bag {\"v\": \"X\"}: missing at east");
        assertThat(plan.lines("differs", schema))
                .contains("t {\"id\": 6}: in a; east has {\"a\": \"a\"}; west has {\"a\": \"A\"}");
        assertThat(plan.lines("undecided")).isEmpty();
        assertThat(plan.lines("plan", schema))
                .hasSize(18)
                .contains("at west, insert 2 copies of bag {\"v\": \"twice\"}", "at west, delete t {\"id\": -1}");
        assertThat(mesh.west().direct().in(schema).rows("SELECT * FROM t")).isEqualTo(drifted);

        JsonObject repair = VerifyRun.of(
                        mesh.east(),
                        directory,
                        "--tables",
                        schema,
                        "--repair-from",
                        "east",
                        "--apply",
                        "--format",
                        "json")
                .exits(0)
                .json();

        assertThat(repair.get("result").getAsString()).isEqualTo("equal");
        assertThat(repair.getAsJsonArray("repairs"))
                .map(table -> table.getAsJsonObject().get("applied").getAsInt())
                .containsExactly(3, 2, 13);
        mesh.awaitEqual(schema);
        assertThat(mesh.east().direct().in(schema).value("SELECT CONCAT(a, b) FROM t WHERE id = 2"))
                .isEqualTo("ab");
        assertThat(mesh.west()
                        .direct()
                        .value("SELECT old_row FROM _bdr.repair WHERE table_schema = '" + schema
                                + "' AND row_key = '{\"id\": 6}'"))
                .startsWith("{\"id\": 6, \"a\": \"A\", \"b\": \"b\"");
    }

    @Costly(ServerKind.MYSQL)
    @EachKind
    void findsTheOneDifferenceAmongRowsThatNeverRest(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE hot (id INT PRIMARY KEY, n BIGINT NOT NULL)",
                "INSERT INTO hot VALUES (1, 0), (2, 0), (3, 0), (4, 0)",
                "CREATE TABLE counter (n BIGINT)",
                "INSERT INTO counter VALUES (0)",
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO parent VALUES (-100)",
                "INSERT INTO child VALUES (-100, -100)");
        unlogged(mesh.west(), schema, "UPDATE hot SET n = 7 WHERE id = 4", "DELETE FROM child");
        try (var writers = new Writers()) {
            writers.add(
                    mesh.east().direct().in(schema),
                    "UPDATE hot SET n = n + 1 WHERE id IN (1, 2)",
                    "UPDATE counter SET n = n + 1",
                    "INSERT INTO parent VALUES (#)",
                    "INSERT INTO child VALUES (#, #)",
                    "DELETE FROM parent WHERE id = # - 3");
            writers.add(
                    mesh.west().direct().in(schema),
                    "UPDATE hot SET n = -# WHERE id = 2",
                    "UPDATE hot SET n = 1 - n WHERE id = 3");
            mesh.awaitUntil("the clients write", () -> writers.rounds() > 10);

            VerifyRun run =
                    VerifyRun.of(mesh.west(), directory, "--tables", schema).exits(1);

            assertThat(run.lines("differs", schema))
                    .containsExactly(
                            "child {\"id\": -100}: missing at west",
                            "hot {\"id\": 4}: in n; west has {\"n\": 7}; east has {\"n\": 0}");
            assertThat(run.lines("undecided")).isEmpty();
        }
        mesh.awaitCaughtUp();
    }

    @Thorough
    @EachKind
    void seesTheLastDigitOfTheLongestValues(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        List<List<String>> neighbours = List.of(
                List.of("BIGINT", "-9223372036854775808", "-9223372036854775807"),
                List.of("INT(1)", "-2147483648", "-2147483647"),
                List.of("DECIMAL(30,30)", "-0." + "1".repeat(30), "-0." + "1".repeat(29) + "2"),
                List.of("DOUBLE", "-2.2250738585072014e-308", "-2.225073858507201e-308"),
                List.of("FLOAT", "-1.2345678e-15", "-1.2345679e-15"),
                List.of("TIME(6)", "'-838:59:58.000001'", "'-838:59:58.000002'"),
                List.of("TIMESTAMP(6) NULL", "'2020-01-01 00:00:00.000001'", "'2020-01-01 00:00:00.000002'"),
                List.of("BIT(64)", "18446744073709551615", "18446744073709551614"),
                List.of("BIT(3)", "6", "7"),
                List.of("CHAR(2) CHARACTER SET utf8mb4", "'😀😀'", "'😀😁'"),
                List.of("CHAR(2) CHARACTER SET utf8mb4 NOT NULL", "'😀😀'", "'😀😁'"),
                List.of("VARCHAR(2) CHARACTER SET utf8mb3 NOT NULL", "'€ '", "'€'"),
                List.of("VARCHAR(1) CHARACTER SET utf8mb4", "NULL", "'þ'"),
                List.of("VARCHAR(1) CHARACTER SET latin1", "NULL", "x'FE'"),
                List.of("VARCHAR(2) CHARACTER SET utf32", "'ab'", "'aB'"),
                List.of("VARBINARY(3)", "x'6100'", "x'61'"),
                List.of("JSON", "'[1, \"a\"]'", "'[1, \"A\"]'"),
                List.of("POINT", "POINT(1, 0.1)", "POINT(1, 0.10000000000000002)"));
        String schema = mesh.newSchema();
        for (int site = 0; site < 2; site++) {
            List<String> statements = new ArrayList<>();
            for (int i = 0; i < neighbours.size(); i++) {
                statements.add("CREATE TABLE t" + i + " (id INT PRIMARY KEY, v "
                        + neighbours.get(i).getFirst() + ")");
                statements.add(
                        "INSERT INTO t" + i + " VALUES (1, " + neighbours.get(i).get(1 + site) + ")");
            }
            unlogged(mesh.sites().get(site), schema, statements.toArray(String[]::new));
        }

        assertThat(VerifyRun.of(mesh.east(), directory, "--tables", schema)
                        .exits(1)
                        .lines("differs"))
                .hasSameSizeAs(neighbours);
    }

    @Thorough
    @EachKind
    void aPausedLinkLeavesItsRowsUndecidedAndHidesNoDrift(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                "INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0)",
                "CREATE TABLE bag (n INT)",
                "INSERT INTO bag VALUES (1), (1)");
        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        mesh.east()
                .in(schema)
                .execute(
                        "UPDATE t SET n = 1 WHERE id IN (1, 2)",
                        "DELETE FROM bag LIMIT 1",
                        "ALTER TABLE t ADD KEY by_n (n)");
        mesh.west().in(schema).execute("UPDATE t SET n = 2 WHERE id = 2");
        mesh.east().awaitCaughtUp("west");
        mesh.east().in(schema).execute("UPDATE t SET n = 3 WHERE id = 2");

        VerifyRun lagging = VerifyRun.of(mesh.east(), directory, "--tables", schema, "--repair-from", "east", "--apply")
                .exits(1);

        assertThat(lagging.lines("differs")).isEmpty();
        assertThat(lagging.lines("plan")).isEmpty();
        assertThat(lagging.lines("undecided"))
                .hasSize(4)
                .allMatch(line -> line.endsWith("the link from east to west is paused"));
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);

        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        unlogged(mesh.west(), schema, "UPDATE t SET n = 9 WHERE id IN (3, 4)");
        try (var writers =
                new Writers().add(mesh.east().direct().in(schema), "UPDATE t SET n = n + 1 WHERE id IN (1, 3)")) {
            mesh.awaitUntil("the client writes", () -> writers.rounds() > 10);

            VerifyRun drifted = VerifyRun.of(
                            mesh.west(), directory, "--tables", schema, "--repair-from", "east", "--apply")
                    .exits(1);

            assertThat(drifted.lines("differs", schema))
                    .map(line -> line.substring(0, 11))
                    .containsExactlyInAnyOrder("t {\"id\": 3}", "t {\"id\": 4}");
            assertThat(mesh.west().link("east").state()).isEqualTo("paused");
        }
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
    }

    @Thorough
    @EachKind
    void comparesDefinitionsButNotCounters(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(Definitions.OF_EVERY_KIND);
        for (MeshSite site : mesh.sites()) {
            unlogged(site, schema, "CREATE TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1");
        }
        unlogged(
                mesh.west(),
                schema,
                "ALTER TABLE t AUTO_INCREMENT = 5000",
                "CREATE TRIGGER _bdr_fence BEFORE INSERT ON t FOR EACH ROW PRECEDES stamp SET @x = 1");

        assertThat(VerifyRun.of(mesh.east(), directory, "--tables", schema)
                        .exits(1)
                        .lines("undecided"))
                .hasSize(2)
                .allMatch(line -> line.contains("GRANT SHOW VIEW"));
        VerifyRun.of(mesh.east(), directory, "--tables", schema, "--rows-only").exits(0);
        for (MeshSite site : mesh.sites()) {
            unlogged(site, schema, "GRANT SHOW VIEW ON *.* TO bdr");
        }
        VerifyRun.of(mesh.east(), directory, "--tables", schema).exits(0);

        unlogged(
                mesh.west(),
                schema,
                "ALTER TABLE t ALTER a SET DEFAULT 2, ADD extra INT, DROP INDEX by_name, ADD INDEX by_name (name(4)), DROP CONSTRAINT positive",
                "ALTER TABLE child DROP FOREIGN KEY up",
                "ALTER TABLE child ADD CONSTRAINT up FOREIGN KEY (t) REFERENCES t (id)",
                "ALTER TABLE parts DROP PARTITION later",
                "CREATE OR REPLACE VIEW v AS SELECT id, 'y' AS mark FROM t",
                "DROP TRIGGER stamp",
                "DROP PROCEDURE p",
                "CREATE PROCEDURE p(n BIGINT) SELECT 'A'",
                "DROP FUNCTION f",
                "CREATE TABLE lone (id INT)");
        assertThat(VerifyRun.of(mesh.east(), directory, "--tables", schema)
                        .exits(1)
                        .lines("differs", schema))
                .map(line -> line.substring(0, line.indexOf(':')))
                .containsExactlyInAnyOrder(
                        "t, column a",
                        "t, column extra",
                        "t, index by_name",
                        "t, constraint positive (check)",
                        "t, trigger stamp",
                        "child, constraint up",
                        "parts, partition later",
                        "v, definition",
                        "procedure p, definition",
                        "procedure p, parameter 1",
                        "function f",
                        "lone");
    }

    @Thorough
    @EachKind
    void ddlOnItsWayIsNoDifference(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        try (Connection blocker = mesh.west().direct().in(schema).connect()) {
            Queries.execute(blocker, "BEGIN", "SELECT * FROM t");
            mesh.east()
                    .in(schema)
                    .execute(
                            "ALTER TABLE t ADD n INT DEFAULT 1",
                            "CREATE TABLE u (id INT)",
                            "INSERT INTO t VALUES (2, 2)");
            try (Running running = VerifyRun.command(mesh.east(), directory, "--tables", schema)
                    .start()) {
                running.awaitUntil("it shows progress", () -> running.err().contains("comparing the schemas"));
                Queries.execute(blocker, "COMMIT");
                new VerifyRun(running.awaitExit()).exits(0);
            }
        }
    }

    @Test
    void aWrongCallIsNotAVerdict() throws SQLException {
        Mesh mesh = Mesh.shared(Needs.anyKind());
        Map.of(
                        "--tables=no_such.table",
                        "no table that a link carries matches no_such.table",
                        "--apply",
                        "--apply needs --repair-from",
                        "--repair-from=south",
                        "must name one of east, west")
                .forEach((option, cause) -> assertThat(VerifyRun.of(mesh.east(), directory, option)
                                .exits(2)
                                .result()
                                .err()
                                .lines())
                        .filteredOn(line -> !line.startsWith("comparing "))
                        .singleElement()
                        .asString()
                        .contains(cause));
    }

    @Thorough
    @Test
    void aSiteThatCannotBeComparedIsNeverEqual() throws SQLException {
        Mesh mesh = Mesh.shared(Needs.anyKind());
        Map<String, Object> link =
                MeshConfiguration.linkFrom("west", mesh.west().database());
        Login blind = mesh.west().database().newUser("REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
        Map.of(
                        Map.of("address", "127.0.0.1:" + Loopback.freePort()),
                        "cannot connect",
                        Map.of("address", "127.0.0.1:" + mesh.east().proxy().port()),
                        "as the server of east",
                        Map.of("user", blind.user(), "password", blind.password()),
                        "GRANT SELECT")
                .forEach((change, cause) -> {
                    Map<String, Object> changed = new HashMap<>(link);
                    changed.putAll(change);
                    Path file = mesh.east()
                            .secondCopy()
                            .set("links", List.of(changed))
                            .writeTo(directory);
                    JsonObject result = new VerifyRun(
                                    Command.bdrProxy("verify", "--config", file.toString(), "--format=json")
                                            .run())
                            .exits(1)
                            .json();
                    assertThat(result.get("result").getAsString()).isEqualTo("undecided");
                    assertThat(result.get("undecided").toString()).contains(cause);
                });
    }
}
