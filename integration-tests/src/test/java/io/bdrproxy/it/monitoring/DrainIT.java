package io.bdrproxy.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.harness.ShownLink;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DrainIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";
    private static final String DRAIN = "ADMIN DRAIN BDR SITE";
    private static final String RESUME = "ADMIN RESUME BDR SITE";

    /** The statement comes through a proxy that runs no link, and the transaction is open on another. */
    @EachKind
    @Costly(ServerKind.MARIADB)
    void aDrainWaitsForEveryProxyAndSiteAndOutlastsARestart(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite east = mesh.east();
        String schema = mesh.newSchema(TABLE);
        Login app = east.database().newUser("ALL ON " + schema + ".*").in(schema);
        try (Proxy sidecar = east.secondCopy().set("links", null).start();
                Connection admin = sidecar.root().in(schema).connect();
                Connection idle = app.through(sidecar).connect();
                Connection busy = app.through(east.proxy()).connect()) {
            Queries.execute(busy, "BEGIN");
            mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
            Future<?> draining = drain(admin);

            await().untilAsserted(() -> assertThat(east.direct().rows("SELECT sessions FROM _bdr.drain_holdout"))
                    .containsExactly(List.of("1")));
            await().until(() -> !idle.isValid(5));
            assertDrained(east.proxy(), app);
            assertDrained(sidecar, app);
            Queries.execute(busy, "INSERT INTO t VALUES (1)", "COMMIT");
            assertThat(busy.isValid(5))
                    .as("the session has ended at its safe point")
                    .isFalse();

            await().until(() ->
                    east.direct().rows("SELECT 1 FROM _bdr.drain_holdout").isEmpty());
            awaitTwoMoreRounds(east);
            assertThat(draining).as("while west lacks the row").isNotDone();
            mesh.west().root().execute("ADMIN RESUME BDR LINK east");
            draining.get();
            assertThat(mesh.west().in(schema).rows("SELECT id FROM t")).containsExactly(List.of("1"));

            assertThat(Queries.failure(admin, "/* hidden */ INSERT INTO t VALUES (2)")
                            .getMessage())
                    .contains("is drained");
            assertThat(Queries.value(admin, "SELECT COUNT(*) FROM t")).isEqualTo("1");
            sidecar.relaunch();
            await().ignoreExceptionsInstanceOf(IOException.class)
                    .pollInterval(Duration.ofMillis(5))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> sidecar.get("/livez").statusCode() == 200);
            assertThatThrownBy(() -> app.through(sidecar).connect()).hasMessageContaining("is drained");

            sidecar.root().in(schema).execute(RESUME, "INSERT INTO t VALUES (2)");
            east.awaitReady();
            app.through(east.proxy()).execute("INSERT INTO t VALUES (3)");
        } finally {
            east.root().execute(RESUME);
            east.awaitReady();
        }
        mesh.awaitEqual(schema);
        assertThat(east.direct().rows("SELECT * FROM _bdr.question")).isEmpty();
    }

    @EachKind
    @Thorough
    void theSessionThatDrainsGetsNoWriteIn(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite east = mesh.east();
        String schema = mesh.newSchema(TABLE);
        try (Connection admin =
                        east.in(schema).connect(Driver.MYSQL, "useServerPrepStmts=true", "allowMultiQueries=true");
                PreparedStatement insert = admin.prepareStatement("INSERT INTO t VALUES (2)");
                PreparedStatement resume = admin.prepareStatement(RESUME)) {
            Queries.execute(admin, "BEGIN", "INSERT INTO t VALUES (1)");
            assertThat(Queries.failure(admin, DRAIN).getMessage()).contains("sessions in a transaction");
            Queries.execute(admin, "COMMIT", DRAIN);
            assertThat(mesh.west().in(schema).rows("SELECT id FROM t")).containsExactly(List.of("1"));

            assertThatThrownBy(insert::execute).hasMessageContaining("is drained");
            assertThat(Queries.failure(admin, "SELECT 1; INSERT INTO t VALUES (3)")
                            .getMessage())
                    .contains("is drained");
            assertThat(Queries.failure(admin, "SELECT * FROM t; SELECT 2").getMessage())
                    .contains("single reads");
            if (kind == ServerKind.MARIADB) {
                assertThat(Queries.failure(admin, "SET STATEMENT max_statement_time=5 FOR INSERT INTO t VALUES (4)")
                                .getMessage())
                        .contains("is drained");
                assertThat(Queries.failure(admin, "BEGIN NOT ATOMIC INSERT INTO t VALUES (5); END")
                                .getMessage())
                        .contains("is drained");
            }
            try (PreparedStatement read = admin.prepareStatement("SELECT ';', id FROM t")) {
                assertThat(read.execute()).isTrue();
            }
            resume.execute();
            insert.execute();
            assertThat(east.direct().in(schema).value("SELECT SUM(id) FROM t")).isEqualTo("3");
        } finally {
            east.root().execute(RESUME);
        }
    }

    @EachKind
    @Thorough
    void anAdministratorsFunctionWritesOnlyOnceTheSiteIsResumed(ServerKind kind) throws Exception {
        try (Connection admin = Proxy.shared(kind).newSchema().connect()) {
            Queries.execute(
                    admin,
                    TABLE,
                    "CREATE FUNCTION writes() RETURNS INT DETERMINISTIC BEGIN INSERT INTO t VALUES (9); RETURN 1; END");
            try {
                Queries.execute(admin, DRAIN, "SET SESSION TRANSACTION READ WRITE");
                for (String before : List.of(
                        "SELECT 1",
                        "SELECT * FROM t",
                        "BEGIN",
                        "COMMIT AND CHAIN",
                        "COMMIT",
                        "SET autocommit = 0",
                        "SELECT * FROM t",
                        "COMMIT",
                        "SET autocommit = 1")) {
                    Queries.execute(admin, before);
                    assertThat(Queries.failure(admin, "SELECT writes()").getMessage())
                            .as(before)
                            .contains("READ ONLY");
                }
                assertThat(Queries.failure(admin, "START TRANSACTION READ WRITE")
                                .getMessage())
                        .contains("is drained");
                Queries.execute(admin, "BEGIN");
                assertThat(Queries.failure(admin, "BEGIN").getMessage()).contains("is drained");
                Queries.execute(admin, "COMMIT");
                assertThat(Queries.value(admin, "SELECT COUNT(*) FROM t")).isEqualTo("0");
            } finally {
                Queries.execute(admin, RESUME);
            }
            Queries.execute(admin, "SELECT writes()");
            assertThat(Queries.value(admin, "SELECT COUNT(*) FROM t")).isEqualTo("1");
        }
    }

    @EachKind
    void aDrainedSessionSeesItsOwnWarningsAndChangesNoAccount(ServerKind kind) throws Exception {
        try (Connection admin = Proxy.shared(kind)
                .newSchema()
                .connect(Driver.MYSQL, "useServerPrepStmts=true", "emulateUnsupportedPstmts=false")) {
            try {
                Queries.execute(admin, DRAIN);
                for (String before : List.of("SELECT 1", "BEGIN")) {
                    Queries.execute(admin, before, "SELECT CAST('x' AS SIGNED)");
                    assertThat(Queries.rows(admin, "SHOW WARNINGS").toString()).contains("Truncated");
                }
                Queries.execute(admin, "COMMIT");
                for (String write : List.of("SET PASSWORD FOR nobody = ''", "SET DEFAULT ROLE NONE TO nobody")) {
                    assertThat(Queries.failure(admin, write).getMessage()).contains("is drained");
                }
                assertThatThrownBy(() -> admin.prepareStatement("START TRANSACTION"))
                        .hasMessageContaining("is drained");
            } finally {
                Queries.execute(admin, RESUME);
            }
        }
    }

    @EachKind
    @Thorough
    void aSessionKeepsTheAccessModeThatItChoseBeforeOrDuringADrain(ServerKind kind) throws Exception {
        String readOnly = "SET SESSION TRANSACTION READ ONLY";
        Login root = Proxy.shared(kind).newSchema();
        try (Connection before = root.connect()) {
            Queries.execute(before, TABLE, readOnly, DRAIN, "SELECT 1");
            try (Connection during = root.connect();
                    Connection reverted = root.connect()) {
                Queries.execute(
                        during,
                        "SELECT 1",
                        "SET SESSION " + (kind == ServerKind.MYSQL ? "transaction" : "tx")
                                + "_read_only = LEAST(1, 2)");
                Queries.execute(during, "SELECT SQL_CALC_FOUND_ROWS 1 UNION SELECT 2 UNION SELECT 3 LIMIT 1");
                assertThat(Queries.value(during, "SELECT FOUND_ROWS()")).isEqualTo("3");
                Queries.execute(reverted, readOnly, "SELECT 1", "SET SESSION TRANSACTION READ WRITE", "SELECT 1");
                Queries.execute(before, RESUME);

                for (Connection reader : List.of(before, during)) {
                    assertThat(Queries.failure(reader, "INSERT INTO t VALUES (1)")
                                    .getMessage())
                            .contains("READ ONLY");
                }
                Queries.execute(reverted, "INSERT INTO t VALUES (2)");
            } finally {
                root.execute(RESUME);
            }
        }
    }

    @EachKind
    @Thorough
    void aDrainThatCannotFinishNamesTheSiteAndTheProxy(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite east = mesh.east();
        String schema = mesh.newSchema(TABLE);
        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        east.in(schema).execute("INSERT INTO t VALUES (1)");
        try (Connection busy = east.in(schema).connect()) {
            Queries.execute(busy, "BEGIN");
            assertThatThrownBy(() -> east.root().execute(DRAIN))
                    .hasMessageContainingAll(
                            "not safe to stop",
                            "The site west lacks the writes from",
                            "paused",
                            ":" + east.proxy().port());
            assertThat(east.proxy().get("/readyz").statusCode()).isEqualTo(503);
        } finally {
            mesh.west().root().execute("ADMIN RESUME BDR LINK east");
            east.root().execute(RESUME);
        }
    }

    @EachKind
    @Thorough
    void aFrozenProxyAndAnOpenDirectWriteFailTheDrain(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite east = mesh.east();
        String schema = mesh.newSchema(TABLE);
        try (Proxy sidecar = east.secondCopy().set("links", null).start();
                Connection admin = east.root().connect();
                Connection frozen = sidecar.root().in(schema).connect();
                Connection direct = east.direct().in(schema).connect()) {
            Queries.execute(frozen, "BEGIN");
            Queries.execute(direct, "BEGIN", "INSERT INTO t VALUES (1)");
            Future<?> draining = drain(admin);
            await().until(() -> east.direct()
                    .rows("SELECT proxy FROM _bdr.drain_holdout")
                    .toString()
                    .contains(":" + sidecar.port()));
            sidecar.process().signal("STOP");
            try {
                assertThatThrownBy(draining::get)
                        .hasMessageContainingAll(
                                ":" + sidecar.port(),
                                "Thread " + Queries.value(direct, "SELECT CONNECTION_ID()") + ",");
            } finally {
                sidecar.process().signal("CONT");
            }
            Queries.execute(frozen, "INSERT INTO t VALUES (2)", "COMMIT");
            Queries.execute(direct, "COMMIT");
            Queries.execute(admin, DRAIN);
            assertThat(mesh.west().in(schema).rows("SELECT id FROM t")).hasSize(2);
        } finally {
            east.root().execute(RESUME);
        }
    }

    @EachKind
    @Costly(ServerKind.MARIADB)
    void aDrainWaitsForAPreparedTransactionWithNoSession(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite east = mesh.east();
        String schema = mesh.newSchema(TABLE);
        east.in(schema).execute("XA START 'left'", "INSERT INTO t VALUES (1)", "XA END 'left'", "XA PREPARE 'left'");
        try (Connection admin = east.root().connect()) {
            Future<?> draining = drain(admin);
            try {
                await().during(Duration.ofSeconds(5)).until(() -> !draining.isDone());
            } finally {
                east.direct().execute("XA COMMIT 'left'");
            }
            draining.get();
            assertThat(mesh.west().in(schema).rows("SELECT id FROM t")).hasSize(1);
        } finally {
            east.root().execute(RESUME);
        }
    }

    @Test
    @Thorough
    void aWriterThatBypassesTheProxiesFailsTheDrain() throws Exception {
        Mesh mesh = Mesh.shared(Needs.anyKind());
        MeshSite east = mesh.east();
        String schema = mesh.newSchema("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
        try (Connection admin = east.root().connect();
                Connection direct = east.direct().in(schema).connect()) {
            Future<?> draining = drain(admin);
            await().pollInterval(Duration.ofMillis(200))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> {
                        Queries.execute(direct, "INSERT INTO t VALUES ()");
                        return draining.isDone();
                    });
            assertThatThrownBy(draining::get).hasMessageContaining("The site west");
            Queries.execute(admin, DRAIN);
        } finally {
            east.root().execute(RESUME);
        }
    }

    @EachKind
    @Thorough
    void writersThatKeepReconnectingGetNothingInOnceItHasReturned(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite east = mesh.east();
        String schema = mesh.newSchema("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
        Login app =
                east.database().newUser("ALL ON " + schema + ".*").in(schema).through(east.proxy());
        var acknowledged = new AtomicInteger();
        var refused = new AtomicInteger();
        var over = new AtomicBoolean();
        try (ExecutorService writers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Login login : List.of(app, app, east.in(schema), east.in(schema))) {
                writers.execute(() -> {
                    while (!over.get()) {
                        try {
                            login.execute("BEGIN", "INSERT INTO t VALUES ()", "COMMIT");
                            acknowledged.incrementAndGet();
                        } catch (SQLException drained) {
                            refused.incrementAndGet();
                        }
                    }
                });
            }
            try {
                mesh.awaitUntil("some rows are in", () -> acknowledged.get() > 50);
                east.root().execute(DRAIN);
                String atWest = mesh.west().direct().in(schema).value("SELECT COUNT(*) FROM t");
                int before = refused.get();
                mesh.awaitUntil("the writers have tried again", () -> refused.get() > before + 50);
                assertThat(east.direct().in(schema).value("SELECT COUNT(*) FROM t"))
                        .isEqualTo(atWest)
                        .isEqualTo(acknowledged.toString());
            } finally {
                over.set(true);
            }
        } finally {
            east.root().execute(RESUME);
        }
    }

    @Test
    @Thorough
    void aDrainOutlastsASwitchoverAndItsSessionMoves() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        Login schema = pair.master().newSchema();
        schema.execute(TABLE);
        Login root = pair.master().newUser("ALL ON *.*").in(schema.schema());
        try (Proxy proxy = pair.proxy()
                        .set("accounts", List.of(Map.of("user", root.user(), "password", root.password())))
                        .start();
                Connection admin = root.through(proxy).connect(Driver.MYSQL, "useServerPrepStmts=true")) {
            Queries.execute(admin, DRAIN);
            pair.switchOver();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> proxy.get("/").body().contains("The last switchover was at"));

            assertThat(Queries.failure(admin, "INSERT INTO t VALUES (1)").getMessage())
                    .contains("is drained");
            try (PreparedStatement insert = admin.prepareStatement("INSERT INTO t VALUES (1)")) {
                assertThatThrownBy(insert::execute).hasMessageContaining("is drained");
            }
            Queries.execute(admin, RESUME, "INSERT INTO t VALUES (1)");
            assertThat(pair.replica().root().in(root.schema()).value("SELECT id FROM t"))
                    .isEqualTo("1");
        }
    }

    @Test
    @Thorough
    void survivorsThatHoldTheSameRemoveASiteUnlessOneCannotBeAsked() throws Exception {
        try (Mesh mesh = Mesh.of(Needs.anyKind(), 3).managed().start()) {
            String schema = mesh.newSchema(TABLE);
            mesh.north().in(schema).execute("INSERT INTO t VALUES (1)");
            mesh.awaitCaughtUp();
            mesh.north().proxy().kill();
            mesh.north().database().server().kill();

            assertThatThrownBy(() -> mesh.east().root().execute("ADMIN REMOVE BDR SITE west"))
                    .hasMessageContainingAll("north may hold other writes of west", "cannot connect");
            mesh.east().root().execute("ADMIN REMOVE BDR SITE north");
            mesh.west().root().execute("ADMIN REMOVE BDR SITE north");
            assertThat(mesh.west().links()).extracting(ShownLink::source).containsExactly("east");
            mesh.west().root().execute(DRAIN);
        }
    }

    private static Future<?> drain(Connection admin) {
        var draining = new FutureTask<Void>(() -> {
            Queries.execute(admin, DRAIN);
            return null;
        });
        Thread.startVirtualThread(draining);
        return draining;
    }

    /** Two questions with the same answer would end the drain, and the third is asked only if they have not. */
    private static void awaitTwoMoreRounds(MeshSite site) {
        Set<List<String>> seen = new HashSet<>();
        await().pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofSeconds(15))
                .until(() -> {
                    seen.addAll(site.direct().rows("SELECT id FROM _bdr.question"));
                    return seen.size() > 3;
                });
    }

    private static void assertDrained(Proxy proxy, Login app) throws Exception {
        await().untilAsserted(() -> assertThat(proxy.get("/readyz").body()).contains("east is drained"));
        assertThat(proxy.get("/readyz").statusCode()).isEqualTo(503);
        assertThat(proxy.get("/startupz").statusCode()).isEqualTo(200);
        assertThatThrownBy(() -> app.through(proxy).connect()).hasMessageContaining("drained for maintenance");
        assertThatThrownBy(() -> proxy.root().execute("DROP USER nobody"))
                .hasMessageContaining("only single reads and ADMIN");
    }
}
