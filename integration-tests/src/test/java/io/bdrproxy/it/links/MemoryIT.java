package io.bdrproxy.it.links;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A link's heap need not grow with a transaction, or with the writes that a peer has missed. */
@Thorough
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class MemoryIT {
    private static final int ROW_BYTES = 10_000;
    private static final int ROWS_A_TRANSACTION = 100;
    private static final int CONFLICTS = 500;

    @Test
    void aTransactionLargerThanTheHeapArrivesWhole() throws Exception {
        try (Mesh mesh = start(Needs.anyKind(), "-Xmx64m -XX:NewSize=16m")) {
            carryOneTransaction(mesh, 80);
            conflictAfterAnAbsence(mesh, 100_000);
        }
    }

    @Tag("campaign")
    @EachKind
    void halfAGigabyteArrivesWhole(ServerKind kind) throws Exception {
        try (Mesh mesh = start(kind, "-Xmx128m")) {
            carryOneTransaction(mesh, 500);
        }
    }

    @Tag("campaign")
    @EachKind
    void aPeerMissesAMillionWrites(ServerKind kind) throws Exception {
        try (Mesh mesh = start(kind, "-Xmx128m")) {
            conflictAfterAnAbsence(mesh, 1_000_000);
        }
    }

    private static Mesh start(ServerKind kind, String javaOptions) throws SQLException {
        return Mesh.of(kind, 2)
                .patience(Duration.ofMinutes(5))
                .processes(
                        process -> process.environment("BDR_JAVA_OPTS", javaOptions + " -XX:+ExitOnOutOfMemoryError"))
                .start();
    }

    private static void carryOneTransaction(Mesh mesh, int megabytes) throws SQLException {
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v BLOB)");
        int rows = megabytes * 1_000_000 / ROW_BYTES;
        mesh.east()
                .direct()
                .in(schema)
                .execute("INSERT INTO t SELECT n, REPEAT(UNHEX(LEFT(SHA2(n, 256), 32)), " + ROW_BYTES / 16 + ") FROM ("
                        + Sites.numbers(rows) + ") numbers");
        long start = System.nanoTime();
        Login west = mesh.west().direct().in(schema);
        mesh.awaitUntil(
                "the transaction arrives",
                () -> !west.rows("SELECT id FROM t WHERE id = 0").isEmpty());
        assertThat(west.value("SELECT COUNT(*) FROM t")).isEqualTo(Integer.toString(rows));
        report(mesh, megabytes + " MB in one transaction", start);
        mesh.awaitEqual(schema);
    }

    /** West's writes are the earlier ones, so east's link keeps its rows only if it remembers having written them. */
    private static void conflictAfterAnAbsence(Mesh mesh, int writes) throws Exception {
        String schema = mesh.newSchema("CREATE TABLE t (id INT, part INT, site CHAR(4), PRIMARY KEY (id, part))");
        mesh.west().proxy().kill();
        mesh.east().root().execute("ADMIN PAUSE BDR LINK west");
        mesh.west()
                .direct()
                .in(schema)
                .execute("INSERT INTO t SELECT n * " + writes / CONFLICTS + ", 0, 'west' FROM ("
                        + Sites.numbers(CONFLICTS) + ") numbers");
        Sites.letTheClockTick(mesh);
        try (Connection east = mesh.east().direct().in(schema).connect()) {
            for (int first = 0; first < writes; first += ROWS_A_TRANSACTION) {
                Queries.execute(
                        east,
                        IntStream.range(first, first + ROWS_A_TRANSACTION)
                                .mapToObj(id -> "(" + id + ", 0, 'east')")
                                .collect(joining(",", "INSERT INTO t VALUES ", "")));
            }
        }
        long start = System.nanoTime();
        mesh.east().root().execute("ADMIN RESUME BDR LINK west");
        mesh.west().proxy().restart();
        mesh.awaitCaughtUp();
        report(mesh, writes + " missed writes", start);
        mesh.awaitEqual(schema);
        for (MeshSite site : mesh.sites()) {
            assertThat(site.direct().in(schema).rows("SELECT site, COUNT(*) FROM t GROUP BY site"))
                    .containsExactly(List.of("east", Integer.toString(writes)));
            assertThat(site.direct().value("SELECT COUNT(*) FROM _bdr.conflict"))
                    .isEqualTo(Integer.toString(CONFLICTS));
        }
    }

    private static void report(Mesh mesh, String what, long start) {
        System.out.printf(
                "%s: %s took %.1f s%n", mesh.east().database().kind(), what, (System.nanoTime() - start) / 1e9);
    }
}
