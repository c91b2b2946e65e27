package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Sites.apart;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.ShownLink;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.verify.VerifyRun;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A primary's DDL is shipped by its stamp. Any other makes the link wait. */
class ShippedDdlIT {
    @TempDir
    Path directory;

    @EachKind
    void eachKindArrivesOnceAndInOrderWithTheRows(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema();
        List<String> script = List.of(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT) PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10))",
                "INSERT INTO t VALUES (1, 1)",
                "ALTER TABLE t ADD PARTITION (PARTITION high VALUES LESS THAN (20))",
                "INSERT INTO t VALUES (11, 2)",
                "ALTER TABLE t ADD w INT DEFAULT 3",
                "UPDATE t SET w = 4 WHERE id = 1",
                "ALTER TABLE t ALTER w SET DEFAULT 5",
                "ALTER TABLE t ADD KEY (v)",
                "CREATE INDEX spare ON t (w)",
                "ALTER TABLE t RENAME INDEX spare TO gone",
                "DROP INDEX gone ON t",
                "ALTER TABLE t COMMENT 'noted'",
                "CREATE TABLE twin LIKE t",
                "CREATE VIEW seen AS SELECT id FROM t",
                "ALTER VIEW seen AS SELECT id, v FROM t",
                "CREATE VIEW brief AS SELECT 1 AS one",
                "DROP VIEW brief",
                "CREATE DEFINER = 'root'@'%' PROCEDURE counted() BEGIN SELECT COUNT(*) FROM t; SELECT ';'; END",
                "ALTER PROCEDURE counted COMMENT 'rows'",
                "CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN n * 2",
                "CREATE PROCEDURE brief() DO 1",
                "DROP PROCEDURE brief");
        apart(mesh, () -> mesh.east().in(schema).execute(script.toArray(String[]::new)));
        mesh.awaitEqual(schema);
        Sites.assertSameDefinitions(
                mesh,
                schema,
                "DATABASE " + schema,
                "TABLE t",
                "TABLE twin",
                "VIEW seen",
                "PROCEDURE counted",
                "FUNCTION twice");
        assertThat(mesh.west().in(schema).rows("SHOW TABLES")).hasSize(3);
        for (MeshSite site : mesh.sites()) {
            assertThat(site.root().rows("ADMIN SHOW BDR DDL"))
                    .filteredOn(stamp -> schema.equals(stamp.get(3)))
                    .hasSize((int) script.stream()
                            .filter(sql -> !sql.matches("(INSERT|UPDATE).*"))
                            .count())
                    .allSatisfy(stamp ->
                            assertThat(stamp).startsWith("east", "primary").endsWith("ok", "", ""))
                    .anyMatch(stamp -> stamp.get(2).equals("ALTER TABLE t ADD KEY (v)"));
        }
    }

    @EachKind
    void itRunsUnderItsSessionsSettings(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        mesh.east()
                .in(schema)
                .execute(
                        "SET session_track_system_variables = ''",
                        "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT', time_zone = '+05:30', timestamp = 1700000000.5",
                        // The driver still sends UTF-8, which the server now reads as two characters.
                        "SET NAMES latin1",
                        "ALTER TABLE \"t\" ADD s VARCHAR(9) CHARACTER SET utf8mb4 DEFAULT 'é\\', ADD at DATETIME(1) DEFAULT CURRENT_TIMESTAMP(1), ADD zero DATE DEFAULT '0000-00-00', ADD since TIMESTAMP NULL DEFAULT '2020-01-01 05:30:00'",
                        "CREATE FUNCTION joined() RETURNS TEXT CHARACTER SET utf8mb4 DETERMINISTIC RETURN 'é' || '\\'");
        mesh.east().in(schema).execute("INSERT INTO t (id, s, zero) VALUES (2, '表', NULL)");
        mesh.awaitEqual(schema);
        Sites.assertSameDefinitions(mesh, schema, "TABLE t", "FUNCTION joined");
        assertThat(mesh.west()
                        .in(schema)
                        .rows("SELECT s, CONCAT(at), UNIX_TIMESTAMP(since), joined() FROM t WHERE id = 1"))
                .containsExactly(List.of("Ã©\\", "2023-11-15 03:43:20.5", "1577836800", "Ã©\\"));
    }

    @EachKind
    void itArrivesThroughCallAndPrepareUnlessItIsNotReplicable(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                "CREATE PROCEDURE migrate() BEGIN ALTER TABLE t ADD a INT; INSERT INTO t VALUES (1, 1, 1); ALTER TABLE t ADD KEY (a); END",
                "CREATE TABLE script (step INT PRIMARY KEY, text TEXT)",
                "INSERT INTO script VALUES (1, 'ALTER TABLE t ADD c INT'), (2, 'ALTER TABLE t DROP v')",
                "CREATE PROCEDURE build(n INT) BEGIN SELECT text INTO @built FROM script WHERE step = n; PREPARE built FROM @built; EXECUTE built; END",
                "CREATE PROCEDURE stamped(n INT) BEGIN ALTER TABLE t ADD KEY (id); CALL build(n); END");
        Login east = mesh.east().in(schema);
        east.execute(
                "CALL migrate()",
                "SET @text = 'ALTER TABLE t ADD b INT'",
                "PREPARE s FROM @text",
                "EXECUTE s",
                "CALL stamped(1)");
        try (Connection connection = east.connect(Driver.MARIADB, "useServerPrepStmts=true");
                PreparedStatement prepared = connection.prepareStatement("ALTER TABLE t ADD KEY (b)")) {
            prepared.execute();
        }
        mesh.awaitEqual(schema);
        Sites.assertSameDefinitions(mesh, schema, "TABLE t");

        east.execute("CALL stamped(2)");
        assertThat(mesh.west().awaitStopped("east", "built by a routine").error())
                .contains("ALTER TABLE t DROP v");
        assertThat(mesh.west().in(schema).value("SELECT v FROM t")).isEqualTo("1");
        mesh.west().direct().in(schema).execute("ALTER TABLE t DROP v");

        mesh.awaitEqual(schema);

        // The proxy sees no DDL in this one, so it has no stamp.
        east.execute("UPDATE script SET text = 'ALTER TABLE t DROP a'", "CALL build(1)");
        mesh.west().awaitStopped("east", "ALTER TABLE t DROP a");
        mesh.west().direct().in(schema).execute("ALTER TABLE t DROP a");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void ddlRoundTheProxyWaitsForOneRunHereEachTime(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE trail (n INT)");
        Login west = mesh.west().direct().in(schema);
        mesh.east()
                .direct()
                .in(schema)
                .execute("TRUNCATE t", "INSERT INTO trail VALUES (1)", "TRUNCATE t", "INSERT INTO trail VALUES (2)");
        ShownLink first = mesh.west().awaitStopped("east", "did not go through a proxy");
        assertThat(first.error()).contains("TRUNCATE t");
        assertThat(west.rows("SELECT n FROM trail")).isEmpty();

        west.execute("truncate  `t`");
        mesh.west()
                .awaitLink(
                        "east",
                        "waits at the second",
                        link -> link.state().equals("stopped")
                                && !link.stoppedAt().equals(first.stoppedAt()));
        assertThat(west.value("SELECT n FROM trail")).isEqualTo("1");
        west.execute("TRUNCATE t");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void theSameDdlDoesNotCountIfItLeftOtherRows(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)");
        Login east = mesh.east().direct().in(schema);
        Login west = mesh.west().direct().in(schema);
        Sites.apart(mesh, () -> {
            east.execute("INSERT INTO t VALUES (1)", "TRUNCATE t");
            west.execute("TRUNCATE t");
        });
        mesh.west().awaitStopped("east", "arrived here afterwards");
        west.execute("SET sql_log_bin = 0", "DELETE FROM t", "SET sql_log_bin = 1");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        mesh.awaitEqual(schema);

        east.execute("CREATE TABLE filled (id INT NOT NULL) SELECT 1 id");
        mesh.west().awaitStopped("east", "with the SELECT that filled the table");
        west.execute("CREATE TABLE filled (id INT NOT NULL) SELECT 1 id LIMIT 0");
        mesh.west().awaitStopped("east", "only one of the two filled the table");
        mesh.east().awaitStopped("west", "only one of the two filled the table");
        mesh.west().root().execute("ADMIN REPLACE BDR LINK east WITH 'INSERT INTO " + schema + ".filled VALUES (1)'");
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        mesh.awaitEqual(schema);
    }

    @EachKind
    @Thorough
    void norDoesItCountIfWritesCrossedItOrEachSiteMadeUpValues(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("""
                CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE (id)
                (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN (20))""", "INSERT INTO t VALUES (11)");
        Login east = mesh.east().direct().in(schema);
        Login west = mesh.west().direct().in(schema);
        Sites.apart(mesh, () -> {
            east.execute("INSERT INTO t VALUES (1)", "ALTER TABLE t DROP PARTITION low");
            west.execute("ALTER TABLE t DROP PARTITION low");
        });
        mesh.west().awaitStopped("east", "arrived here afterwards");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        VerifyRun.repairFrom(mesh.east(), directory, schema);
        mesh.awaitEqual(schema);

        for (Login site : List.of(east, west)) {
            site.execute("ALTER TABLE t ADD born DATETIME(6) DEFAULT NOW(6)");
        }
        mesh.west().awaitStopped("east", "values of its own");
        mesh.east().awaitStopped("west", "values of its own");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        VerifyRun.repairFrom(mesh.east(), directory, schema);
        mesh.awaitEqual(schema);
    }

    @EachKind
    void withTheRoleUnsetEitherSiteMayGoFirst(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1)");
        mesh.west().root().execute("ADMIN UNSET BDR ROLE");
        mesh.east().root().execute("ADMIN UNSET BDR ROLE");
        for (List<MeshSite> order : List.of(mesh.sites(), mesh.sites().reversed())) {
            MeshSite first = order.getFirst();
            String ddl = "ALTER TABLE t CHANGE " + (first.equals(mesh.east()) ? "v w BIGINT" : "w v INT");
            first.in(schema).execute(ddl, "UPDATE t SET id = id + 1");
            assertThat(order.getLast()
                            .awaitStopped(first.name(), "role was unset")
                            .error())
                    .contains(ddl);
            order.getLast().in(schema).execute(ddl);
            mesh.awaitEqual(schema);
        }
        mesh.east().root().execute("ADMIN SET BDR ROLE PRIMARY");
        mesh.west().root().execute("ADMIN SET BDR ROLE SECONDARY");
    }

    @EachKind
    void ddlThatWaitsCanBeSkippedOrReplaced(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
        mesh.east()
                .direct()
                .in(schema)
                .execute(
                        "CREATE INDEX east_only ON t (v)", "ALTER TABLE t ADD w INT", "INSERT INTO t VALUES (1, 2, 3)");
        mesh.west().awaitStopped("east", "east_only");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        mesh.west().awaitStopped("east", "ADD w INT");
        mesh.west().root().execute("ADMIN REPLACE BDR LINK east WITH 'ALTER TABLE t ADD w BIGINT FIRST'");
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).rows("SELECT * FROM t")).containsExactly(List.of("3", "1", "2"));
        assertThat(mesh.west().in(schema).rows("SHOW INDEX FROM t")).hasSize(1);
    }

    @EachKind
    void ddlThatFailsHereStopsWithTheServersError(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema();
        Login west = mesh.west().direct();
        west.execute("SET sql_log_bin = 0", "DROP DATABASE " + schema);
        mesh.east().in(schema).execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        mesh.west().awaitStopped("east", "Unknown database");

        west.execute("SET sql_log_bin = 0", "CREATE DATABASE " + schema, "CREATE TABLE " + schema + ".t (other INT)");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        assertThat(mesh.west().awaitStopped("east", "already exists").error()).contains("error 1050", "CREATE TABLE t");

        west.execute("SET sql_log_bin = 0", "DROP TABLE " + schema + ".t");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
    }
}
