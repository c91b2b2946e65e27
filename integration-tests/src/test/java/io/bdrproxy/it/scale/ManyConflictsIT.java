package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Metrics;
import io.bdrproxy.it.verify.VerifyRun;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** Two sites, with heaps of 128 MB, that have both changed {@code -Dbdr.scale.conflicts} (a million) rows while apart. */
@Tag("campaign")
class ManyConflictsIT {
    private static final int CONFLICTS = Integer.getInteger("bdr.scale.conflicts", 1_000_000);
    private static final int ROWS_A_TRANSACTION = 1000;
    private static final int LOOKS = 20;

    private Mesh mesh;

    @EachKind
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void costsGrowNoFasterThanTheConflicts(ServerKind kind) throws Exception {
        try (Mesh started = Mesh.of(kind, 2, "--innodb-buffer-pool-size=512M")
                .patience(Duration.ofMinutes(30))
                .processes(process -> process.environment(
                        "BDR_JAVA_OPTS", "-Xmx128m -XX:+ExitOnOutOfMemoryError " + Footprint.JAVA_OPTIONS))
                .start()) {
            mesh = started;
            Costs costs = Costs.of(mesh);
            for (int size : List.of(CONFLICTS / 10, CONFLICTS)) {
                System.out.println(kind + " with " + size + " conflicts");
                String schema = diverge(size);
                costs.linear("Settle them at both sites", this::settle);
                mesh.awaitEqual(schema);
                for (MeshSite site : mesh.sites()) {
                    assertThat(stored(site, "table_schema = '" + schema + "'")).isEqualTo(size);
                    System.out.println(site + ": " + Footprint.of(site.proxy()));
                }
                look(costs);
                prune(costs);
            }
            costs.assertInProportion();
        }
    }

    private String diverge(int size) throws SQLException {
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, site CHAR(4))");
        for (MeshSite site : mesh.sites()) {
            VerifyRun.unlogged(site, schema, "INSERT INTO t (id) SELECT n - 1 FROM " + VerifyRun.numbers(size));
        }
        steer("PAUSE");
        for (MeshSite site : mesh.sites()) {
            site.in(schema)
                    .execute(IntStream.iterate(0, first -> first < size, first -> first + ROWS_A_TRANSACTION)
                            .mapToObj(first -> "UPDATE t SET site = '" + site + "' WHERE id >= " + first + " AND id < "
                                    + (first + ROWS_A_TRANSACTION))
                            .toArray(String[]::new));
        }
        return schema;
    }

    private void settle() throws SQLException {
        steer("RESUME");
        mesh.awaitCaughtUp();
    }

    private void steer(String verb) throws SQLException {
        mesh.east().root().execute("ADMIN " + verb + " BDR LINK west");
        mesh.west().root().execute("ADMIN " + verb + " BDR LINK east");
    }

    private void look(Costs costs) throws Exception {
        costs.constant(LOOKS + " times ADMIN SHOW BDR CONFLICTS", () -> {
            for (int look = 0; look < LOOKS; look++) {
                assertThat(mesh.east().root().rows("ADMIN SHOW BDR CONFLICTS")).hasSize(1000);
            }
        });
        costs.constant("The status page, and the metrics", () -> {
            mesh.awaitUntil(
                    "the page shows conflicts",
                    () -> mesh.east().proxy().get("/").body().contains("update-update"));
            assertThat(Metrics.of(mesh.east().proxy(), "bdr_link_conflicts_total"))
                    .isPositive();
        });
    }

    /** A process prunes when it starts. */
    private void prune(Costs costs) throws Exception {
        MeshSite east = mesh.east();
        east.proxy().stop();
        VerifyRun.unlogged(east, "_bdr", "UPDATE conflict SET settled_at = settled_at - INTERVAL 91 DAY");
        costs.linear("Restart, and prune them", () -> {
            east.proxy().restart();
            mesh.awaitUntil(
                    "none is left",
                    () -> east.direct()
                            .rows("SELECT 1 FROM _bdr.conflict ORDER BY id DESC LIMIT 1")
                            .isEmpty());
            mesh.awaitCaughtUp();
        });
    }

    private static int stored(MeshSite site, String condition) throws SQLException {
        return Integer.parseInt(site.direct().value("SELECT COUNT(*) FROM _bdr.conflict WHERE " + condition));
    }
}
