package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Sites.apart;
import static io.bdrproxy.it.links.Sites.everywhere;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Links under the managed profile, with filters, between servers whose defaults and time zones differ. */
@Costly(ServerKind.MYSQL)
class UnlikeSitesIT {
    @RegisterExtension
    static final ClassMesh MESH = new ClassMesh(
            site -> site.equals("east")
                    ? Mesh.serverOptions(site)
                            .with(
                                    "--default-time-zone=-04:00",
                                    "--character-set-server=utf8mb4",
                                    "--collation-server=utf8mb4_unicode_ci")
                    : Mesh.serverOptions(site)
                            .with(
                                    "--default-time-zone=+05:45",
                                    "--character-set-server=latin1",
                                    "--collation-server=latin1_german1_ci",
                                    "--sql-mode=ANSI,TRADITIONAL",
                                    "--explicit-defaults-for-timestamp=OFF",
                                    "--default-storage-engine=MyISAM"),
            usual -> usual.managed()
                    .processes(process -> process.environment("TZ", "Europe/Berlin"))
                    .links("include", List.of("mesh_*"))
                    .links("exclude", List.of("mesh_*.local_*"))
                    .links("last_writer_wins", List.of("mesh_*.setting")));

    @EachKind
    void aShippedCreateGivesTheSameTable(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b VARCHAR(9) CHARACTER SET utf8mb4, at TIMESTAMP)",
                "INSERT INTO t VALUES (1, '表', '😀', NULL)");
        mesh.awaitEqual(schema);
        for (String query : List.of(
                "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = DATABASE()",
                "SELECT engine, table_collation FROM information_schema.tables WHERE table_schema = DATABASE()",
                "SHOW FULL COLUMNS FROM t")) {
            assertThat(mesh.west().in(schema).rows(query))
                    .isEqualTo(mesh.east().in(schema).rows(query));
        }
    }

    @EachKind
    void theRepeatedAutumnHourKeepsItsTwoInstants(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema("CREATE TABLE t (at TIMESTAMP(6) PRIMARY KEY, shown DATETIME(6), v INT)");
        // Both are 02:30 in Berlin, where the processes run.
        mesh.east()
                .in(schema)
                .execute(
                        "INSERT INTO t VALUES (FROM_UNIXTIME(1698539400.5), '2023-10-29 02:30:00', 0), (FROM_UNIXTIME(1698543000.5), '2023-03-26 02:30:00', 0)");
        mesh.awaitEqual(schema);
        mesh.west().in(schema).execute("UPDATE t SET v = 1");
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).rows("SELECT UNIX_TIMESTAMP(at), CONCAT(shown) FROM t ORDER BY at"))
                .containsExactly(
                        List.of("1698539400.500000", "2023-10-29 02:30:00.000000"),
                        List.of("1698543000.500000", "2023-03-26 02:30:00.000000"));
    }

    @EachKind
    void aTriggerStopsTheLinkUntilItHasThePrintedGuard(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE audit (id INT)");
        String head = "CREATE TRIGGER noted AFTER INSERT ON t FOR EACH ROW ";
        String body = "INSERT INTO audit VALUES (NEW.id)";
        everywhere(mesh, schema, head + body);
        mesh.east().in(schema).execute("INSERT INTO t VALUES (1)");
        String error = mesh.west().awaitStopped("east", "would fire again").error();
        String guarded = error.substring(error.indexOf("guarded: "), error.lastIndexOf("; END") + "; END".length())
                .replace("<the present body>", body);

        for (MeshSite site : mesh.sites()) {
            site.direct().in(schema).execute("DROP TRIGGER noted", head + guarded);
        }
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.west().in(schema).execute("INSERT INTO t VALUES (2)");
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).value("SELECT GROUP_CONCAT(id ORDER BY id) FROM audit"))
                .isEqualTo("1,2");
    }

    @EachKind
    void whatIsLeftOutNeverCrossesAndStopsTheLinkOnlyAsAStatement(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema =
                mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE local_a (id INT PRIMARY KEY)");
        mesh.east()
                .direct()
                .in(schema)
                .execute(
                        "BEGIN",
                        "INSERT INTO local_a VALUES (1)",
                        "INSERT INTO t VALUES (1)",
                        "COMMIT",
                        "ALTER TABLE local_a FORCE, ENGINE = MyISAM, ORDER BY id",
                        "CREATE TRIGGER local_noted BEFORE INSERT ON local_a FOR EACH ROW SET NEW.id = NEW.id + 1",
                        "RENAME TABLE local_a TO local_b",
                        "CREATE DATABASE other",
                        "CREATE TABLE other.t SELECT * FROM t",
                        "SET binlog_format = STATEMENT",
                        "UPDATE other.t SET id = 2",
                        "DROP DATABASE other");
        mesh.awaitEqual(schema + ".t");
        assertThat(mesh.west().in(schema).rows("SHOW TABLES")).containsExactly(List.of("t"));

        // Its triggers could have written the table beside it.
        mesh.east().direct().in(schema).execute("SET binlog_format = STATEMENT", "UPDATE local_b SET id = 2");
        mesh.west().awaitStopped("east", "logged as a statement");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        mesh.awaitEqual(schema + ".t");
    }

    @EachKind
    void oneIdFromTwoCountersStopsTheLinkUnlessTheLastWriterMayWin(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE setting (id INT PRIMARY KEY, v VARCHAR(9))",
                "CREATE TABLE hibernate_sequence (next_val BIGINT)",
                "INSERT INTO hibernate_sequence VALUES (1)",
                "CREATE TABLE customer (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9))");
        apart(mesh, () -> {
            for (MeshSite site : mesh.sites()) {
                site.in(schema).execute("INSERT INTO setting VALUES (1, '" + site + "')");
                Sites.letTheClockTick(mesh);
            }
        });
        mesh.awaitEqual(schema);
        assertThat(mesh.east().in(schema).value("SELECT v FROM setting")).isEqualTo("west");
        assertThat(mesh.east().conflicts(schema)).hasSize(1);

        Map<String, String> routes = Map.of(
                "SET auto_increment_increment = 1, auto_increment_offset = 1; INSERT INTO customer (name) VALUES ('%s')",
                "inserted with different values",
                "UPDATE hibernate_sequence SET next_val = next_val + 1; INSERT INTO customer SELECT 100 + next_val, '%s' FROM hibernate_sequence",
                schema);
        for (String route : new TreeSet<>(routes.keySet())) {
            apart(mesh, () -> {
                for (MeshSite site : mesh.sites()) {
                    site.in(schema).execute(("BEGIN;" + route.formatted(site) + ";COMMIT").split(";"));
                }
            });
            mesh.east().awaitStopped("west", routes.get(route));
            mesh.west().awaitStopped("east", routes.get(route));
            for (MeshSite site : mesh.sites()) {
                assertThat(site.in(schema).value("SELECT DISTINCT name FROM customer"))
                        .isEqualTo(site.name());
            }
            mesh.east().root().execute("ADMIN SKIP BDR LINK west");
            mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        }
        mesh.awaitCaughtUp();
    }

    @EachKind
    void logsOfFilteredChangesMayBePurged(ServerKind kind) throws Exception {
        Mesh mesh = MESH.of(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE local_a (id INT)");
        mesh.east().in(schema).execute("INSERT INTO local_a VALUES (1)", "INSERT INTO local_a VALUES (2)");
        GtidPosition written = GtidPosition.parse(mesh.east().logged());
        mesh.west()
                .awaitLink(
                        "east",
                        "has passed them",
                        link -> GtidPosition.parse(link.position()).containsAll(written));
        mesh.awaitQuiet();
        mesh.east().direct().execute("FLUSH BINARY LOGS");
        mesh.awaitQuiet();
        mesh.sites().forEach(site -> site.proxy().kill());
        Sites.purgeLogs(mesh, mesh.east());
        mesh.sites().forEach(site -> site.proxy().relaunch());
        mesh.sites().forEach(MeshSite::awaitReady);
        mesh.east().in(schema).execute("INSERT INTO t VALUES (1)");
        mesh.awaitEqual(schema + ".t");
    }
}
