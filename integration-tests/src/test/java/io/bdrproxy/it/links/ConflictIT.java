package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Sites.apart;
import static io.bdrproxy.it.links.Sites.letTheClockTick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.ShownConflict;
import io.bdrproxy.it.verify.VerifyRun;
import io.bdrproxy.policy.lex.ServerVersion;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class ConflictIT {
    @EachKind
    void theLastWriterWinsAndTheLoserIsKeptWhole(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20))",
                "INSERT INTO t VALUES (1, 'x'), (2, 'x'), (3, 'x'), (4, 'x'), (5, 'x'), (6, 'x'), (7, 'x')",
                "CREATE TABLE named (name VARCHAR(20) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT)");
        Login east = mesh.east().in(schema);
        Login west = mesh.west().in(schema);
        apart(mesh, () -> {
            east.execute(
                    "UPDATE t SET v = 'east' WHERE id IN (1, 2, 4)",
                    "DELETE FROM t WHERE id IN (3, 5)",
                    "UPDATE t SET v = 'same' WHERE id = 6",
                    "UPDATE t SET id = 70 WHERE id = 7",
                    "INSERT INTO named VALUES ('Zoë', 1)");
            letTheClockTick(mesh);
            west.execute(
                    "UPDATE t SET v = 'west' WHERE id IN (1, 3, 7)",
                    "UPDATE t SET v = 'west again' WHERE id = 1",
                    "DELETE FROM t WHERE id IN (2, 5)",
                    "UPDATE t SET v = 'z' WHERE id = 4",
                    "UPDATE t SET v = 'x' WHERE id = 4",
                    "UPDATE t SET v = 'same' WHERE id = 6",
                    "INSERT INTO named VALUES ('ZOE ', 2)");
        });
        mesh.awaitEqual(schema);
        assertThat(east.value("SELECT GROUP_CONCAT(id, '=', v ORDER BY id) FROM t"))
                .isEqualTo("1=west again,3=west,4=x,6=same,7=west,70=x");
        assertThat(east.rows("SELECT * FROM named")).containsExactly(List.of("ZOE ", "2"));
        for (MeshSite site : mesh.sites()) {
            assertThat(site.conflicts(schema))
                    .allMatch(conflict ->
                            conflict.winner().equals("west") && conflict.loser().equals("east"))
                    .extracting(
                            ShownConflict::kind,
                            conflict -> String.valueOf(conflict.losingRow()).replace(" ", ""))
                    .containsExactlyInAnyOrder(
                            tuple("update-update", "{\"id\":1,\"v\":\"east\"}"),
                            tuple("delete-update", "{\"id\":2,\"v\":\"east\"}"),
                            tuple("update-delete", "null"),
                            tuple("update-update", "{\"id\":4,\"v\":\"east\"}"),
                            tuple("update-delete", "null"),
                            tuple("insert-insert", "{\"name\":\"Zoë\",\"v\":1}"));
        }
    }

    @EachKind
    void twoCustomersWithOneIdStopBothLinks(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20))");
        apart(mesh, () -> {
            mesh.east().in(schema).execute("INSERT INTO customer VALUES (1, 'Ann')");
            mesh.west()
                    .in(schema)
                    .execute("INSERT INTO customer VALUES (2, 'before')", "INSERT INTO customer VALUES (1, 'Bob')");
        });
        mesh.west().awaitStopped("east", "was inserted with different values");
        mesh.east().awaitStopped("west", "was inserted with different values");
        assertThat(mesh.east().in(schema).value("SELECT GROUP_CONCAT(name ORDER BY id) FROM customer"))
                .isEqualTo("Ann,before");

        mesh.east().root().execute("ADMIN REPLACE BDR LINK west WITH 'INSERT INTO customer VALUES (3, ''Bob'')'");
        mesh.west()
                .root()
                .execute(
                        "ADMIN REPLACE BDR LINK east WITH 'UPDATE customer SET id = 3 WHERE id = 1; INSERT INTO customer VALUES (1, ''Ann'')'");
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).value("SELECT GROUP_CONCAT(name ORDER BY id) FROM customer"))
                .isEqualTo("Ann,before,Bob");
    }

    @EachKind
    void aClashOnASecondUniqueKeyStopsUntilItIsMended(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE account (id INT PRIMARY KEY, mail VARCHAR(20) UNIQUE)");
        apart(mesh, () -> {
            mesh.east().in(schema).execute("INSERT INTO account VALUES (1, 'a@example.com')");
            mesh.west().in(schema).execute("INSERT INTO account VALUES (2, 'a@example.com')");
        });
        mesh.west().awaitStopped("east", "Duplicate entry");
        mesh.east().awaitStopped("west", "Duplicate entry");

        mesh.west()
                .in(schema)
                .execute("UPDATE account SET mail = 'b@example.com' WHERE id = 2", "ADMIN RESUME BDR LINK east");
        mesh.east()
                .in(schema)
                .execute("UPDATE account SET mail = 'c@example.com' WHERE id = 1", "ADMIN RESUME BDR LINK west");
        mesh.awaitEqual(schema);
        assertThat(mesh.east().in(schema).value("SELECT GROUP_CONCAT(mail ORDER BY id) FROM account"))
                .isEqualTo("c@example.com,b@example.com");
    }

    @EachKind
    void aMissingParentAndACascadeThatWasCrossedStopTheLink(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE parent (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO parent VALUES (1, 0), (2, 0)",
                "INSERT INTO child VALUES (20, 2)");
        apart(mesh, () -> {
            mesh.east().in(schema).execute("DELETE FROM parent WHERE id = 1");
            mesh.west().in(schema).execute("INSERT INTO child VALUES (10, 1)");
        });
        mesh.east().awaitStopped("west", "foreign key constraint fails");
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        mesh.awaitEqual(schema);

        apart(mesh, () -> {
            mesh.east().in(schema).execute("DELETE FROM parent WHERE id = 2");
            mesh.west().in(schema).execute("UPDATE parent SET v = 1 WHERE id = 2");
        });
        mesh.east().awaitStopped("west", "cascade");
        mesh.west().awaitStopped("east", "cascade");
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        mesh.west().root().execute("ADMIN REPLACE BDR LINK east WITH 'DELETE FROM parent WHERE id = 2'");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void aChildThatACascadeTookOrMovedAtOneSiteOnlyStopsTheLink(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE parent (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE child (parent INT, n INT, PRIMARY KEY (parent, n), FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "INSERT INTO parent VALUES (1, 0), (2, 0)");
        Login east = mesh.east().in(schema);
        Login west = mesh.west().in(schema);
        apart(mesh, () -> {
            east.execute("DELETE FROM parent WHERE id = 1", "INSERT INTO parent VALUES (1, 1)");
            west.execute("INSERT INTO child VALUES (2, 1)", "INSERT INTO child VALUES (1, 1)");
        });
        assertThat(mesh.east()
                        .awaitStopped("west", "whose key was given to another row")
                        .error())
                .contains(schema + ".parent");
        east.execute("ADMIN SKIP BDR LINK west");
        mesh.awaitEqual(schema);
        assertThat(east.rows("SELECT * FROM child")).containsExactly(List.of("2", "1"));
        if (east.rows("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'")
                .contains(List.of("innodb_native_foreign_keys", "OFF"))) {
            // Its log shows the child's move, which is then a conflict like any other.
            return;
        }

        apart(mesh, () -> {
            east.execute("UPDATE parent SET id = 3 WHERE id = 2");
            west.execute("DELETE FROM child");
        });
        mesh.east().awaitStopped("west", "a foreign key has cascaded into it here");
        east.execute("ADMIN REPLACE BDR LINK west WITH 'DELETE FROM child'");

        mesh.awaitEqual(schema);
    }

    @EachKind
    void aChildOfAParentThatACascadeTookAndThatCameBackStopsTheLink(ServerKind kind, @TempDir Path directory)
            throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE shop (id INT PRIMARY KEY)",
                "CREATE TABLE shelf (id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES shop (id) ON DELETE CASCADE)",
                "CREATE TABLE item (id INT PRIMARY KEY, shelf INT, FOREIGN KEY (shelf) REFERENCES shelf (id) ON DELETE CASCADE)",
                "INSERT INTO shop VALUES (1), (2)",
                "INSERT INTO shelf VALUES (10, 1), (20, 2)");
        Login east = mesh.east().in(schema);
        apart(mesh, () -> {
            east.execute("DELETE FROM shop WHERE id = 1", "INSERT INTO shelf VALUES (10, 2)");
            mesh.west().in(schema).execute("INSERT INTO item VALUES (200, 20)", "INSERT INTO item VALUES (100, 10)");
        });
        mesh.east().awaitStopped("west", "whose key was given to another row");
        east.execute("ADMIN SKIP BDR LINK west");
        if (kind == ServerKind.MYSQL
                && ServerVersion.parse(east.value("SELECT VERSION()")).id() >= 90_600) {
            mesh.awaitCaughtUp();
            VerifyRun.repairFrom(mesh.east(), directory, schema);
        }
        mesh.awaitEqual(schema);
        assertThat(east.rows("SELECT * FROM item")).containsExactly(List.of("200", "20"));
    }

    @EachKind
    void soDoesAChildThatNamesItsParentByAnotherUniqueKey(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE shop (id INT PRIMARY KEY, code VARCHAR(8) NOT NULL UNIQUE)",
                "CREATE TABLE item (id INT PRIMARY KEY, shop VARCHAR(8), FOREIGN KEY (shop) REFERENCES shop (code) ON DELETE CASCADE)",
                "INSERT INTO shop VALUES (1, 'a'), (2, 'b')");
        Login east = mesh.east().in(schema);
        apart(mesh, () -> {
            east.execute("DELETE FROM shop WHERE id = 1", "INSERT INTO shop VALUES (3, 'a')");
            mesh.west()
                    .in(schema)
                    .execute("INSERT INTO item VALUES (20, 'b'), (30, NULL)", "INSERT INTO item VALUES (10, 'A')");
        });
        mesh.east().awaitStopped("west", "whose key was given to another row");
        east.execute("ADMIN SKIP BDR LINK west");
        mesh.awaitEqual(schema);
        assertThat(east.value("SELECT GROUP_CONCAT(id ORDER BY id) FROM item")).isEqualTo("20,30");
    }

    @EachKind
    void driftStopsTheLinkAndNamesTheColumn(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema =
                mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)", "INSERT INTO t VALUES (1, 0, 0)");
        Login west = mesh.west().direct().in(schema);
        west.execute("SET sql_log_bin = 0", "UPDATE t SET b = 9");
        mesh.east().in(schema).execute("UPDATE t SET a = 1");
        assertThat(mesh.west().awaitStopped("east", "drifted").error()).contains(schema + ".t differs here, in b,");
        assertThat(west.rows("SELECT a, b FROM t")).containsExactly(List.of("0", "9"));

        west.execute("SET sql_log_bin = 0", "UPDATE t SET b = 0");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void aRowFromBeforeANewColumnGetsWhatExistingRowsGot(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema =
                mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 0), (2, 0)");
        Login east = mesh.east().in(schema);
        apart(mesh, () -> {
            east.execute(
                    "SET timestamp = 1700000000.25",
                    "ALTER TABLE t ADD c INT DEFAULT 5 AFTER id, ADD at DATETIME(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6)",
                    "SET timestamp = DEFAULT",
                    "ALTER TABLE t ALTER c SET DEFAULT 6",
                    "UPDATE t SET c = 7 WHERE id = 2");
            letTheClockTick(mesh);
            mesh.west().in(schema).execute("INSERT INTO t VALUES (3, 3)", "UPDATE t SET v = v + 1");
        });
        mesh.awaitEqual(schema);
        assertThat(east.value("SELECT GROUP_CONCAT(id, ':', c, ':', v, ':', UNIX_TIMESTAMP(at) ORDER BY id) FROM t"))
                .isEqualTo("1:5:1:1700000000.250000,2:5:1:1700000000.250000,3:5:4:1700000000.250000");
    }
}
