package io.bdrproxy.it.verify;

import static io.bdrproxy.it.verify.VerifyRun.numbers;
import static io.bdrproxy.it.verify.VerifyRun.unlogged;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.NativeChannel;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.links.Samples;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.table.TriggerGuard;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repairs beside links, clients, triggers and foreign keys. */
class RepairIT {
    private static final String DRIFTED = "The sites have drifted";

    @TempDir
    Path directory;

    private VerifyRun repair(MeshSite at, String tables, String right) {
        return VerifyRun.of(at, directory, "--tables", tables, "--repair-from", right, "--apply");
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void getsBothLinksRunningAndFiresNothing(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, mail VARCHAR(9) UNIQUE, twice INT AS (n * 2) STORED)",
                "INSERT INTO t (id, n, mail) VALUES (1, 0, 'a'), (2, 0, 'b'), (3, 0, 'c'), (4, 0, 'd'), (5, 0, 'e')",
                "CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
                "INSERT INTO child VALUES (1, 3), (2, 4)",
                "CREATE TABLE audit (n INT)");
        unlogged(
                mesh.west(),
                schema,
                "UPDATE t SET n = 100 WHERE id IN (1, 2)",
                "UPDATE t SET mail = NULL WHERE id = 3",
                "UPDATE t SET mail = 'c' WHERE id = 4",
                "UPDATE t SET mail = 'd' WHERE id = 3");
        for (MeshSite site : mesh.sites()) {
            for (String event : List.of("INSERT", "UPDATE", "DELETE")) {
                unlogged(
                        site,
                        schema,
                        "CREATE TRIGGER on_" + event + " AFTER " + event
                                + " ON t FOR EACH ROW INSERT INTO audit VALUES (1)");
            }
        }
        mesh.east().in(schema).execute("UPDATE t SET n = n + 1 WHERE id = 1", "UPDATE t SET n = n + 1 WHERE id = 1");
        mesh.west().in(schema).execute("UPDATE t SET n = n + 1 WHERE id IN (2, 5)");
        mesh.west().awaitStopped("east", DRIFTED);
        mesh.east().awaitStopped("west", DRIFTED);

        repair(mesh.west(), schema, "east").exits(0);

        mesh.west().in(schema).execute("UPDATE t SET n = n + 10 WHERE id = 2");
        mesh.awaitEqual(schema);
        Login west = mesh.west().direct().in(schema);
        assertThat(west.value("SELECT GROUP_CONCAT(n, mail ORDER BY id) FROM t"))
                .isEqualTo("2a,10b,0c,0d,1e");
        assertThat(west.value("SELECT CONCAT((SELECT COUNT(*) FROM audit), ' ', (SELECT COUNT(*) FROM child))"))
                .isEqualTo("5 2");
        assertThat(west.value("SELECT old_row FROM _bdr.repair WHERE table_schema = '" + schema
                        + "' AND row_key = '{\"id\": 2}'"))
                .contains("\"n\": 101");
    }

    @Thorough
    @EachKind
    void freesALinkThatStoppedAtRowsWhichLookEqual(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE bag (n DOUBLE, s TEXT)",
                "INSERT INTO bag VALUES (1e20, 'x'), (2, 'y')");
        unlogged(mesh.west(), schema, "INSERT INTO t VALUES (1, 1)", "DELETE FROM bag");
        mesh.east()
                .in(schema)
                .execute("INSERT INTO t VALUES (1, 1)", "DELETE FROM bag WHERE s = 'x'", "UPDATE bag SET n = 3");
        mesh.west().awaitStopped("east", DRIFTED);
        mesh.west().proxy().expectError("has no key");

        assertThat(VerifyRun.of(mesh.west(), directory, "--tables", schema + ".t")
                        .exits(1)
                        .lines("differs"))
                .singleElement()
                .asString()
                .contains("the link from east to west cannot apply");
        repair(mesh.west(), schema, "east").exits(0);

        mesh.awaitEqual(schema);
    }

    @Thorough
    @EachKind
    void leavesTwoRowsWithOneIdToTheOperator(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))");
        mesh.east().root().execute("ADMIN PAUSE BDR LINK west");
        mesh.west().in(schema).execute("INSERT INTO t VALUES (1, 'Bob')");
        mesh.east().in(schema).execute("INSERT INTO t VALUES (1, 'Ann')");
        mesh.east().root().execute("ADMIN RESUME BDR LINK west");
        mesh.east().awaitStopped("west", "inserted with different values");
        mesh.west().awaitStopped("east", "inserted with different values");

        VerifyRun run = repair(mesh.east(), schema, "east").exits(1);

        assertThat(run.lines("plan")).isEmpty();
        assertThat(run.lines("undecided")).isNotEmpty().allMatch(line -> line.endsWith("is stopped"));
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        repair(mesh.east(), schema, "east").exits(0);
        mesh.awaitEqual(schema);
    }

    @Thorough
    @EachKind
    void losesNoWriteOfClientsThatGoOn(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, v INT)",
                "INSERT INTO t SELECT n, 0, 0 FROM " + numbers(30_000));
        unlogged(
                mesh.west(),
                schema,
                "UPDATE t SET v = 1 WHERE id % 6 = 0 OR id = 3",
                "DELETE FROM t WHERE id % 300 = 1",
                "INSERT INTO t SELECT 100000 + n, 0, 0 FROM " + numbers(2_000));
        var east = new Writers();
        try (east;
                var west = new Writers()) {
            east.add(mesh.east().direct().in(schema), "UPDATE t SET n = n + 1 WHERE id IN (3, 4 + # * 7 % 20000)");
            west.add(mesh.west().direct().in(schema), "UPDATE t SET n = # WHERE id = 30000");
            mesh.west().awaitStopped("east", DRIFTED);
            mesh.east().awaitStopped("west", DRIFTED);

            repair(mesh.west(), schema, "east").exits(0);
        }
        long rounds = east.rounds();

        mesh.awaitEqual(schema);
        assertThat(mesh.west()
                        .direct()
                        .in(schema)
                        .value("SELECT CONCAT_WS(' ', COUNT(*), SUM(v), SUM(IF(id < 30000, n, 0))) FROM t"))
                .isEqualTo("30000 0 " + 2 * rounds);
    }

    @Thorough
    @EachKind
    void tellsApartAndRestoresEveryValueOfEveryType(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema();
        // MySQL's JSON has a test of its own.
        List<Samples.Sample> samples =
                Samples.of(ServerVersion.parse(mesh.east().direct().value("SELECT VERSION()")), 8).stream()
                        .filter(sample ->
                                kind == ServerKind.MARIADB || !sample.type().startsWith("JSON"))
                        .toList();
        String lax = "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+05:30'";
        List<List<String>> own = List.of(new ArrayList<>(List.of(lax)), new ArrayList<>(List.of(lax)));
        Set<String> keys = new HashSet<>();
        for (int first = 0; first < samples.size(); first += 12) {
            List<Samples.Sample> group = samples.subList(first, Math.min(samples.size(), first + 12));
            String columns = IntStream.range(0, group.size())
                    .mapToObj(i -> "c" + i + " " + group.get(i).type())
                    .collect(joining(", "));
            List<String> rows = IntStream.range(0, 14)
                    .mapToObj(row ->
                            group.stream().map(sample -> sample.value(row)).collect(joining(", ")))
                    .toList();
            fill(
                    own,
                    "id" + first,
                    "id INT PRIMARY KEY, " + columns,
                    rows.size(),
                    (row, shifted) -> row + ", " + rows.get(shifted));
            fill(own, "bag" + first, columns, rows.size() / 2, (row, shifted) -> rows.get(row + shifted));
        }
        for (Samples.Sample sample : samples) {
            if (sample.keyed()
                    && keys.add(sample.type().replaceFirst("\\W.*", "").replaceFirst(".+INT", "INT"))) {
                List<String> values = sample.limits();
                fill(
                        own,
                        "key" + keys.size(),
                        "v " + sample.type().replace(" NULL", "") + " PRIMARY KEY, n INT",
                        values.size(),
                        (row, shifted) -> values.get(shifted) + ", " + row);
            }
        }
        for (int site = 0; site < 2; site++) {
            unlogged(mesh.sites().get(site), schema, own.get(site).toArray(String[]::new));
        }

        VerifyRun run = repair(mesh.east(), schema, "east");

        assertThat(run.lines("not repaired")).isEmpty();
        assertThat(run.lines("undecided")).isEmpty();
        run.exits(0);
        mesh.awaitEqual(schema);
    }

    @Thorough
    @Test
    void neverTurnsADateOrADecimalInADocumentIntoSomethingElse() throws SQLException {
        Needs.kind(ServerKind.MYSQL);
        Mesh mesh = Mesh.shared(ServerKind.MYSQL);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, doc JSON)",
                "INSERT INTO t VALUES (1, 0, JSON_OBJECT('a', JSON_ARRAY(DATE'2020-01-02', 1.5)))",
                "INSERT INTO t VALUES (2, 0, CAST(19.99 AS JSON)), (3, 0, JSON_ARRAY(x'00')), (4, 0, NULL)",
                "INSERT INTO t VALUES (5, 0, JSON_ARRAY('2020-01-02', 1e308, 5e-324, 0.1e0 + 0.2e0, 18446744073709551615, NULL))",
                "CREATE TABLE bag (doc JSON)",
                "INSERT INTO bag VALUES (JSON_ARRAY(TIME'01:02:03')), ('{}')");
        unlogged(
                mesh.west(),
                schema,
                "UPDATE t SET n = 7",
                "DELETE FROM t WHERE id IN (3, 5)",
                "DELETE FROM bag",
                "INSERT INTO t VALUES (6, 0, JSON_ARRAY(1.5))");
        VerifyRun run = repair(mesh.east(), schema, "east").exits(1);
        assertThat(run.lines("not repaired", schema))
                .allMatch(line -> line.contains("Change the row at east"))
                .map(line -> line.substring(0, 11))
                .containsOnly("t {\"id\": 1}", "t {\"id\": 2}", "t {\"id\": 3}", "bag {}: its");
        Login west = mesh.west().direct().in(schema);
        assertThat(west.value("SELECT GROUP_CONCAT(id, ':', n ORDER BY id) FROM t"))
                .isEqualTo("1:7,2:7,4:0,5:0");

        mesh.east().in(schema).execute("UPDATE t SET n = 1", "DELETE FROM bag WHERE JSON_LENGTH(doc) = 1");
        mesh.west().awaitStopped("east", DRIFTED);
        mesh.west().proxy().expectError("has no key");
        repair(mesh.east(), schema, "east").exits(0);
        mesh.awaitEqual(schema);
        assertThat(west.value("SELECT GROUP_CONCAT(JSON_TYPE(IFNULL(doc->'$.a[0]', doc->'$[0]')) ORDER BY id) FROM t"))
                .isEqualTo("DATE,DECIMAL,BLOB,STRING");
    }

    @Thorough
    @EachKind
    void missesNoRowWhereIdsThinOutOrCrowd(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id MEDIUMINT PRIMARY KEY, v INT)");
        for (MeshSite site : mesh.sites()) {
            unlogged(
                    site,
                    schema,
                    "INSERT INTO t SELECT IF(n <= 25000, 8388607 - 700000 + n * 15, 8388607 - 80000 + n), 0 FROM "
                            + numbers(80_000));
        }
        unlogged(mesh.west(), schema, "UPDATE t SET v = 1 WHERE id IN (7688622, 7988607, 7988622, 8350000, 8388607)");
        assertThat(VerifyRun.of(mesh.east(), directory, "--tables", schema)
                        .exits(1)
                        .lines("compared", schema))
                .containsExactly("t, 80,000 rows; different: 5, undecided: 0");
    }

    /** The second site gets for each row the values of the next. */
    private static void fill(
            List<List<String>> sites,
            String table,
            String columns,
            int rows,
            BiFunction<Integer, Integer, String> values) {
        for (int site = 0; site < 2; site++) {
            sites.get(site).add("CREATE TABLE " + table + " (" + columns + ")");
            for (int row = 0; row < rows; row++) {
                sites.get(site)
                        .add("INSERT IGNORE INTO " + table + " VALUES (" + values.apply(row, (row + site) % rows)
                                + ")");
            }
        }
    }

    @Thorough
    @EachKind
    void cutsLargeTablesByEveryKindOfKey(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema();
        Map<String, String> keys = Map.of(
                "k VARCHAR(20) COLLATE utf8mb4_unicode_ci, PRIMARY KEY (k)",
                        "CONCAT(ELT(1 + n % 4, 'é', 'E', '\\t', 'z '), n)",
                "k VARCHAR(20) CHARACTER SET latin1, PRIMARY KEY (k)", "CONCAT(ELT(1 + n % 3, 'Ä', 'a', '_'), n)",
                "k BINARY(16), PRIMARY KEY (k)", "UNHEX(LEFT(SHA2(n, 256), 32))",
                "k BIGINT UNSIGNED, PRIMARY KEY (k)", "18446744073709551615 - n",
                "k TIMESTAMP(6), PRIMARY KEY (k DESC)", "FROM_UNIXTIME(1698540000 + n / 7)",
                "k TEXT, PRIMARY KEY (k(12))", "CONCAT(n, ' and so on and on')",
                "k ENUM('z', 'a'), PRIMARY KEY (k, n)", "1 + n % 2",
                "k INT, f DOUBLE DEFAULT (n / 3), PRIMARY KEY (k, f)", "1",
                "k DECIMAL(40,20) NOT NULL, UNIQUE (k)", "1 + n * 0.00000000000000000001",
                "k INT", "n % 5");
        int table = 0;
        for (Map.Entry<String, String> key : keys.entrySet()) {
            table++;
            for (MeshSite site : mesh.sites()) {
                unlogged(
                        site,
                        schema,
                        "SET time_zone = '+00:00'",
                        "CREATE TABLE t" + table + " (n INT, v INT, " + key.getKey() + ")",
                        "INSERT INTO t" + table + " (n, v, k) SELECT n, 0, " + key.getValue() + " FROM "
                                + numbers(32_000));
            }
            unlogged(mesh.west(), schema, "DELETE FROM t" + table + " WHERE n % 7000 = 1");
            unlogged(mesh.east(), schema, "DELETE FROM t" + table + " WHERE n % 7000 = 2");
        }

        VerifyRun run = repair(mesh.east(), schema, "west").exits(0);

        assertThat(run.lines("compared"))
                .hasSize(keys.size())
                .allMatch(line -> line.endsWith("different: 10, undecided: 0"));
        assertThat(run.lines("equal")).hasSize(keys.size()).allMatch(line -> line.endsWith(", 31,995 rows"));
        mesh.awaitEqual(schema);
    }

    @Thorough
    @EachKind
    void repairsThreeManagedSitesAndTheirReplicas(ServerKind kind) throws SQLException {
        MeshConfiguration sites = Mesh.of(kind, 3, "--max-allowed-packet=4M").managed();
        for (String source : Mesh.NAMES) {
            Mesh.NAMES.stream()
                    .filter(target -> !target.equals(source))
                    .forEach(target -> sites.link(source, target, "exclude", List.of("mesh_*.local")));
        }
        try (Database replica = replicaOf(sites.database("west"));
                Mesh mesh = sites.start()) {
            String[] definitions = {
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, at TIMESTAMP NULL, body LONGBLOB, secret INT INVISIBLE)",
                "INSERT INTO t SELECT n, 0, FROM_UNIXTIME(1698541200), NULL FROM " + numbers(9),
                "CREATE TABLE local (n INT)",
                "CREATE TABLE fired (id INT PRIMARY KEY, n INT)",
                "INSERT INTO fired VALUES (1, 0)"
            };
            String schema = mesh.newSchema(definitions);

            mesh.north().direct().execute("SET GLOBAL time_zone = '-08:00'");
            mesh.east().in(schema).execute("INSERT INTO local VALUES (1)");
            for (MeshSite site : mesh.sites()) {
                unlogged(
                        site,
                        schema,
                        "CREATE TRIGGER counts BEFORE UPDATE ON fired FOR EACH ROW "
                                + new TriggerGuard("bdr").around("SET NEW.n = NEW.n + 50"));
            }
            VerifyRun.of(mesh.north(), directory).exits(0);

            unlogged(
                    mesh.west(),
                    schema,
                    "UPDATE t SET n = 5 WHERE id IN (1, 2)",
                    "UPDATE t SET body = REPEAT('w', 3000000) WHERE id = 4",
                    "UPDATE fired SET n = 1");
            unlogged(mesh.north(), schema, "UPDATE t SET secret = 1 WHERE id = 3");
            unlogged(mesh.east(), schema, "UPDATE t SET body = REPEAT(x'00', 3500000) WHERE id = 4");
            mesh.north().in(schema).execute("UPDATE t SET n = n + 1 WHERE id = 1");
            mesh.west().in(schema).execute("UPDATE t SET n = n + 1 WHERE id = 2");
            mesh.west().awaitStopped("north", DRIFTED);
            mesh.east().awaitStopped("west", DRIFTED);
            mesh.north().awaitStopped("west", DRIFTED);

            VerifyRun.of(mesh.east(), directory, "--repair-from", "east", "--apply")
                    .exits(0);

            mesh.awaitEqual(schema + ".t", schema + ".fired");
            Login west = mesh.west().direct().in(schema);
            assertThat(
                            west.value(
                                    "SELECT CONCAT(GROUP_CONCAT(n ORDER BY id), ' ', (SELECT n FROM fired)) FROM t WHERE id < 3"))
                    .isEqualTo("1,0 0");
            assertThat(west.value(
                            "SELECT SUM(LENGTH(old_row)) > 6000000 FROM _bdr.repair WHERE row_key = '{\"id\": 4}'"))
                    .isEqualTo("1");
            mesh.awaitUntil(
                    "the replica has the repair",
                    () -> "3500000".equals(replica.root().in(schema).value("SELECT LENGTH(body) FROM t WHERE id = 4")));
        }
    }

    private static Database replicaOf(Database master) throws SQLException {
        Database replica = Database.start(master.kind(), ServerOptions.DEFAULT);
        NativeChannel.start(replica, master, "west");
        return replica;
    }
}
