package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Servers on which a link would do harm.  */
@Costly(ServerKind.MARIADB)
class RefusedLinkIT {
    @EachKind
    void collidingIdsRefuseATwoWayLinkUntilThePrintedFixHasRun(ServerKind kind) throws Exception {
        try (Mesh mesh = Mesh.of(kind, 2, "--auto-increment-increment=1", "--auto-increment-offset=1")
                .launch()) {

            mesh.east().awaitStopped("west", "AUTO_INCREMENT");
            String error = mesh.west().awaitStopped("east", "AUTO_INCREMENT").error();
            Matcher printed = Pattern.compile("(?:is for|change at) (\\w+)\\.|(SET (?:GLOBAL|PERSIST) [^;]+);")
                    .matcher(error);
            for (String site = ""; printed.find(); ) {
                if (printed.group(1) != null) {
                    site = printed.group(1);
                } else {
                    mesh.site(site).direct().execute(printed.group(2));
                }
            }

            mesh.sites().forEach(MeshSite::awaitReady);
            mesh.east().root().execute("ADMIN SET BDR ROLE PRIMARY");
            String schema = mesh.newSchema("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
            Sites.apart(mesh, () -> {
                for (MeshSite site : mesh.sites()) {
                    site.in(schema).execute("INSERT INTO t VALUES (), (), ()");
                }
            });
            mesh.awaitEqual(schema);
            assertThat(mesh.west().in(schema).value("SELECT COUNT(*) FROM t")).isEqualTo("6");
        }
    }

    @EachKind
    void aOneWayLinkNeedsNoOffsetsAndStopsAtPurgedLogs(ServerKind kind) throws Exception {
        try (Mesh mesh = Mesh.of(kind, 2, "--auto-increment-increment=1", "--auto-increment-offset=1")
                .withoutLink("west", "east")
                .start()) {
            String schema =
                    mesh.newSchema("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)", "INSERT INTO t VALUES (), ()");
            mesh.awaitEqual(schema);
            mesh.west().direct().in(schema).execute("TRUNCATE t");
            mesh.awaitCaughtUp();
            mesh.west().proxy().restart();
            mesh.east().direct().in(schema).execute("TRUNCATE t", "INSERT INTO t VALUES ()");
            mesh.awaitEqual(schema);

            mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
            mesh.east().in(schema).execute("INSERT INTO t VALUES ()");
            String lost = mesh.east().logged();
            mesh.east().direct().execute("FLUSH BINARY LOGS");
            Sites.purgeLogs(mesh, mesh.east());
            mesh.east().in(schema).execute("INSERT INTO t VALUES ()");
            mesh.west().root().execute("ADMIN RESUME BDR LINK east");
            assertThat(mesh.west().awaitStopped("east", "purged").error()).contains(lost.substring(0, 4));
            assertThat(mesh.west().in(schema).value("SELECT COUNT(*) FROM t")).isEqualTo("1");
        }
    }

    @Test
    void aBinlogFilterThatHidesOurSchemaIsRefused() throws Exception {
        try (Mesh mesh = Mesh.of(Needs.anyKind(), 2, "--binlog-ignore-db=_bdr")
                .withoutLink("west", "east")
                .launch()) {
            assertThat(mesh.west().awaitStopped("east", "binlog_ignore_db").error())
                    .contains("_bdr");
            assertThat(mesh.west().link("east").position()).isNullOrEmpty();
        }
    }
}
