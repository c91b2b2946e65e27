package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each change arrives exactly once, whatever is killed and when. Tables have no key, so that a double run shows. */
@Costly(ServerKind.MARIADB)
class CrashIT {
    @RegisterExtension
    static final ClassMesh MESH = new ClassMesh(site -> Mesh.serverOptions(site).withDurability(), usual -> usual);

    /** Something to do while the link is held. */
    private interface Crash {
        void run() throws Exception;
    }

    @EachKind
    void aSecondCopyTakesOverHalfwayThroughATransaction(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        MeshSite west = mesh.west();
        String schema = mesh.newSchema(
                "CREATE TABLE t (n INT)",
                "CREATE TABLE gate (id INT PRIMARY KEY, passed INT)",
                "INSERT INTO gate VALUES (1, 0)");
        try (Proxy second = west.secondCopy().start();
                Connection gate = west.direct().in(schema).connect()) {
            assertThat(List.of(isWorking(west.proxy()), isWorking(second))).containsExactly(true, false);
            Queries.execute(
                    gate,
                    "SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED",
                    "BEGIN",
                    "SELECT * FROM gate FOR UPDATE");
            mesh.east()
                    .in(schema)
                    .execute(
                            "BEGIN",
                            "INSERT INTO t " + Sites.numbers(12_000),
                            "UPDATE gate SET passed = passed + 1",
                            "COMMIT");
            mesh.awaitUntil(
                    "some rows are written",
                    () -> !Queries.rows(gate, "SELECT 1 FROM t LIMIT 1").isEmpty());
            assertThat(west.direct().in(schema).value("SELECT COUNT(*) FROM t")).isEqualTo("0");
            west.proxy().kill();
            Queries.execute(gate, "ROLLBACK");
            mesh.awaitEqual(schema);
            assertThat(isWorking(second)).isTrue();
            west.proxy().relaunch();
        }
        west.proxy().awaitReady();
        mesh.awaitEqual(schema);
    }

    private static boolean isWorking(Proxy copy) throws Exception {
        return copy.get("/metrics").body().lines().anyMatch(line -> line.matches("bdr_link_working\\S* 1(\\.0)?"));
    }

    @EachKind
    void shippedDdlRunsOnceWhenTheProcessIsKilled(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        crashAroundDdl(mesh, () -> {
            mesh.west().proxy().kill();
            mesh.west().proxy().relaunch();
        });
    }

    @EachKind
    @Thorough
    void shippedDdlRunsOnceWhenTheServerIsKilled(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        crashAroundDdl(mesh, () -> {
            mesh.west().database().server().kill();
            mesh.west().database().server().start();
        });
    }

    private static void crashAroundDdl(Mesh mesh, Crash crash) throws Exception {
        String schema = mesh.newSchema("CREATE TABLE t (n INT)", "INSERT INTO t " + Sites.numbers(30_000));
        Login east = mesh.east().in(schema);
        Login west = mesh.west().direct().in(schema);
        for (boolean finished : List.of(false, true)) {
            int keys = west.rows("SHOW INDEX FROM t").size();
            try (var held = new HeldDdl(mesh, west)) {
                east.execute("ALTER TABLE t ADD KEY (n)", "INSERT INTO t VALUES (-1)");
                held.release();
                if (finished) {
                    mesh.awaitUntil(
                            "the key is there",
                            () -> west.rows("SHOW INDEX FROM t").size() > keys);
                }
                crash.run();
            }
            mesh.west().awaitReady();
            mesh.awaitEqual(schema);
            assertThat(west.rows("SHOW INDEX FROM t")).hasSize(keys + 1);
            assertThat(east.rows("SHOW INDEX FROM t")).hasSize(keys + 1);
        }
    }

    @EachKind
    @Thorough
    void eachStatementOfAReplacementRunsOnce(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema("CREATE TABLE t (n INT)", "CREATE TABLE u (n INT)");
        Login west = mesh.west().direct().in(schema);
        mesh.east().direct().in(schema).execute("ALTER TABLE t COMMENT 'by hand'");
        mesh.west().awaitStopped("east", "by hand");
        try (var held = new HeldDdl(mesh, west)) {
            mesh.west()
                    .root()
                    .execute(
                            "ADMIN REPLACE BDR LINK east WITH 'INSERT INTO u VALUES (1); ALTER TABLE u ADD KEY (n); INSERT INTO u VALUES (2);"
                                    + " ALTER TABLE t ADD KEY (n); INSERT INTO u VALUES (3); ALTER TABLE u ADD KEY (n)'");
            held.release();
            mesh.awaitUntil(
                    "the key is there", () -> !west.rows("SHOW INDEX FROM t").isEmpty());
            mesh.west().proxy().kill();
        }
        mesh.west().proxy().restart();
        mesh.awaitCaughtUp();
        assertThat(west.value("SELECT GROUP_CONCAT(n ORDER BY n) FROM u")).isEqualTo("1,2,3");
        assertThat(west.rows("SHOW INDEX FROM u")).hasSize(2);
        assertThat(west.rows("SHOW INDEX FROM t")).hasSize(1);
        assertThat(mesh.east().in(schema).rows("SELECT n FROM u")).isEmpty();
    }

    @EachKind
    void preparedTransactionsAndDdlRunByHandOutliveARestart(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema("CREATE TABLE t (n INT)", "CREATE TABLE emptied (n INT)");
        Login east = mesh.east().in(schema);
        Login west = mesh.west().direct().in(schema);
        try (Connection kept = east.connect();
                Connection dropped = east.connect()) {
            Queries.execute(kept, "XA START 'kept'", "INSERT INTO t VALUES (1)", "XA END 'kept'", "XA PREPARE 'kept'");
            Queries.execute(
                    dropped,
                    "XA START 'dropped'",
                    "INSERT INTO t VALUES (-1)",
                    "XA END 'dropped'",
                    "XA PREPARE 'dropped'");
        }
        east.execute(
                "BEGIN",
                "INSERT INTO t VALUES (2)",
                "SAVEPOINT s",
                "INSERT INTO t VALUES (-2)",
                "ROLLBACK TO s",
                "INSERT INTO t VALUES (3)",
                "COMMIT");
        west.execute("TRUNCATE emptied", "TRUNCATE emptied");
        mesh.east().awaitStopped("west", "TRUNCATE emptied");
        mesh.east().direct().in(schema).execute("TRUNCATE emptied");
        mesh.west().awaitCaughtUp("east");
        assertThat(west.value("SELECT GROUP_CONCAT(n ORDER BY n) FROM t")).isEqualTo("2,3");

        mesh.sites().forEach(site -> site.proxy().kill());
        east = mesh.east().direct().in(schema);
        east.execute("XA ROLLBACK 'dropped'", "XA COMMIT 'kept'");
        mesh.sites().forEach(site -> site.proxy().relaunch());
        mesh.sites().forEach(MeshSite::awaitReady);
        mesh.west().awaitCaughtUp("east");
        assertThat(west.value("SELECT GROUP_CONCAT(n ORDER BY n) FROM t")).isEqualTo("1,2,3");
        mesh.east().awaitStopped("west", "TRUNCATE emptied");
        east.execute("TRUNCATE emptied");
        mesh.awaitEqual(schema);
    }
}
