package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ShownLink;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Showing and steering links that run. */
@Costly(ServerKind.MARIADB)
class OperatingIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20))";

    @EachKind
    void nothingCrossesAPausedLinkAndTheConflictIsShownAndCounted(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(TABLE, "INSERT INTO t VALUES (1, 'old')");
        double conflicts = metric(mesh.west().proxy(), "bdr_link_conflicts_total{source=\"east\"}");
        assertThat(mesh.west().link("east"))
                .extracting(ShownLink::state, ShownLink::error)
                .containsExactly("running", "");

        mesh.east().root().execute("ADMIN PAUSE BDR LINK west");
        mesh.west().root().execute("admin pause bdr link EAST");
        mesh.east().in(schema).execute("UPDATE t SET v = 'east'", "INSERT INTO t VALUES (2, 'held')");
        mesh.west().in(schema).execute("UPDATE t SET v = 'west'");
        ShownLink paused = mesh.west().link("east");
        assertThat(paused.state()).isEqualTo("paused");
        mesh.west().awaitLink("east", "has fallen behind", link -> link.lag() > paused.lag() + 0.3);
        assertThat(mesh.west().in(schema).rows("SELECT v FROM t")).containsExactly(List.of("west"));
        assertThat(metric(mesh.west().proxy(), "bdr_link_state{source=\"east\",state=\"paused\"}"))
                .isOne();

        mesh.east().root().execute("ADMIN RESUME BDR LINK west");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
        String winner = mesh.west().in(schema).value("SELECT v FROM t WHERE id = 1");
        assertThat(mesh.west().conflicts(schema)).singleElement().satisfies(conflict -> {
            assertThat(conflict.table()).isEqualTo(schema + ".t");
            assertThat(conflict.winner()).isEqualTo(winner);
            assertThat(conflict.losingRow()).contains(conflict.loser()).doesNotContain(winner);
        });
        mesh.awaitUntil(
                "the conflict is counted",
                () -> metric(mesh.west().proxy(), "bdr_link_conflicts_total{source=\"east\"}") == conflicts + 1);
        assertThat(metric(mesh.west().proxy(), "bdr_link_rows_total{source=\"east\"}"))
                .isPositive();
        assertThat(metric(mesh.west().proxy(), "bdr_link_transactions_total{source=\"east\"}"))
                .isPositive();
        assertThat(metric(mesh.west().proxy(), "bdr_link_working{source=\"east\"}"))
                .isOne();
        assertThat(metric(mesh.west().proxy(), "bdr_link_lag_seconds{source=\"east\"}"))
                .isNotNaN();
        assertThat(metric(mesh.west().proxy(), "bdr_link_purge_margin_seconds{source=\"east\"}"))
                .isPositive();
    }

    @EachKind
    void aTransactionAtWhichALinkHasStoppedIsReplacedOrSkippedOnRecord(ServerKind kind) throws SQLException {
        Mesh mesh = Mesh.shared(kind);
        MeshSite west = mesh.west();
        String schema = mesh.newSchema(TABLE, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        assertRefused(west, "ADMIN SKIP BDR LINK east", "has not stopped at a transaction");
        west.direct().in(schema).execute("SET sql_log_bin = 0", "DELETE FROM t");
        assertThatThrownBy(() -> mesh.awaitEqual(schema)).hasMessageContaining("2 and 0 rows");
        mesh.east().in(schema).execute("UPDATE t SET v = 'c' WHERE id = 1", "DELETE FROM t WHERE id = 2");
        String first = west.awaitStopped("east", schema).stoppedAt();
        assertThat(first).isNotEmpty();

        west.root().execute("ADMIN RESUME BDR LINK east");
        assertThat(west.awaitStopped("east", schema).stoppedAt()).isEqualTo(first);
        assertRefused(west, "ADMIN REPLACE BDR LINK east WITH 'DELETE FROM " + schema + ".absent'", "absent");
        String replacement = "INSERT INTO " + schema + ".t VALUES (1, 'c')";
        west.root().execute("ADMIN REPLACE BDR LINK east WITH '" + replacement.replace("'", "''") + "'");
        String second = west.awaitLink(
                        "east", "has stopped again", link -> !List.of("", first).contains(link.stoppedAt()))
                .stoppedAt();
        west.root().execute("ADMIN SKIP BDR LINK east");
        mesh.awaitEqual(schema);

        assertThat(west.direct()
                        .rows("SELECT gtid, action, LEFT(decided_by, 5), replacement FROM _bdr.intervention"
                                + " WHERE gtid IN ('" + first + "', '" + second + "') ORDER BY id"))
                .containsExactly(List.of(first, "replace", "root@", replacement), List.of(second, "skip", "root@", ""));
    }

    @EachKind
    void aRemovedSiteStaysAwayUntilItIsGivenAPosition(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        MeshSite west = mesh.west();
        String schema = mesh.newSchema(TABLE);
        assertRefused(west, "ADMIN START BDR LINK east AT ''", "first run ADMIN REMOVE BDR SITE east");
        assertRefused(west, "ADMIN REMOVE BDR SITE west", "cannot remove itself");
        assertRefused(west, "ADMIN REMOVE BDR SITE north", "This site knows: east.");

        west.root().execute("ADMIN REMOVE BDR SITE east");
        assertThat(west.links()).isEmpty();
        assertThat(west.direct().rows("SELECT source FROM _bdr.link_version")).isEmpty();
        assertRefused(west, "ADMIN RESUME BDR LINK east", "has been removed");
        mesh.east().in(schema).execute("INSERT INTO t VALUES (1, 'before')");
        String position = mesh.east().logged();
        mesh.east().in(schema).execute("INSERT INTO t VALUES (2, 'after')");
        west.awaitReady();

        west.root().execute("ADMIN START BDR LINK east AT '" + position + "'");
        mesh.awaitCaughtUp();
        assertThat(west.in(schema).rows("SELECT v FROM t")).containsExactly(List.of("after"));
    }

    @Test
    void thereIsNoSecondPrimaryUnlessItIsForced() throws SQLException {
        Mesh mesh = Mesh.shared(Needs.anyKind());
        Login east = mesh.east().root();
        Login west = mesh.west().root();
        assertRefused(mesh.west(), "ADMIN SET BDR ROLE PRIMARY", "the site east is the primary");
        assertThat(west.value("ADMIN SHOW BDR ROLE")).isEqualTo("secondary");
        west.execute("ADMIN SET BDR ROLE PRIMARY FORCE");
        assertThat(west.value("ADMIN SHOW BDR ROLE")).isEqualTo("primary");
        mesh.awaitCaughtUp();

        east.execute("ADMIN SET BDR ROLE SECONDARY");
        west.execute("ADMIN SET BDR ROLE SECONDARY");
        east.execute("ADMIN SET BDR ROLE PRIMARY");
        assertThat(east.value("ADMIN SHOW BDR ROLE")).isEqualTo("primary");
    }

    @Test
    void aProxyWithNoLinkSteersAProcessWithNoProxy() throws Exception {
        MeshConfiguration sites = Mesh.of(Needs.anyKind(), 2)
                .prepareServers()
                .process(
                        "west",
                        west -> west.set("listen", null)
                                .environment("BDR_JAVA_OPTS", Command.QUICK_START + " -Xmx128m"));
        String schema = "shop";
        for (String site : List.of("east", "west")) {
            sites.database(site)
                    .root()
                    .execute("CREATE DATABASE shop", "USE shop", TABLE, "INSERT INTO t VALUES (0, 'old')");
        }
        try (Mesh mesh = sites.launch();
                Proxy steering = mesh.west().secondCopy().set("links", null).start()) {
            mesh.east().awaitStopped("west", "ADMIN START BDR LINK west");
            HttpResponse<String> readiness = mesh.east().proxy().get("/readyz");
            assertThat(readiness.statusCode()).isEqualTo(503);
            assertThat(readiness.body()).contains("link from west has no position");
            assertThat(mesh.east().in(schema).value("SELECT v FROM t")).isEqualTo("old");

            mesh.east()
                    .root()
                    .execute("ADMIN START BDR LINK west AT '" + mesh.west().logged() + "'");
            steering.root()
                    .execute("ADMIN START BDR LINK east AT '" + mesh.east().logged() + "'");
            mesh.sites().forEach(MeshSite::awaitReady);

            steering.root().execute("ADMIN PAUSE BDR LINK east");
            mesh.east().in(schema).execute("INSERT INTO t VALUES (1, 'a')");
            mesh.awaitUntil(
                    "the link has paused",
                    () -> metric(mesh.west().proxy(), "bdr_link_state{source=\"east\",state=\"paused\"}") == 1);
            assertThat(mesh.west().direct().in(schema).rows("SELECT v FROM t")).containsExactly(List.of("old"));
            steering.root().execute("ADMIN RESUME BDR LINK east");
            mesh.awaitEqual(schema);

            assertThat(mesh.west().proxy().stop().exitCode()).isZero();
            mesh.awaitUntil(
                    "no process runs the link",
                    () -> steering.root()
                            .rows("ADMIN SHOW BDR LINKS")
                            .getFirst()
                            .get(1)
                            .equals("disconnected"));
        }
    }

    private static void assertRefused(MeshSite site, String statement, String reason) {
        assertThatThrownBy(() -> site.root().execute(statement)).hasMessageContaining(reason);
    }

    private static double metric(Proxy proxy, String series) throws IOException, InterruptedException {
        String metrics = proxy.get("/metrics").body();
        assertThat(metrics).contains(series + " ");
        String value = metrics.substring(metrics.indexOf(series + " ") + series.length())
                .lines()
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(value.replace("Inf", "Infinity"));
    }
}
