package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Sites.apart;
import static io.bdrproxy.it.links.Sites.everywhere;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.policy.lex.ServerVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rows of every sort cross a link, or stop it where it is. */
class CarriedRowsIT {
    private static final int SAMPLE_ROWS = 20;
    private static final int SAMPLE_COLUMNS = 30;

    @Test
    void aTransactionWithATaggedGtidCrossesOnce() throws Exception {
        Needs.kind(ServerKind.MYSQL);
        Mesh mesh = Mesh.shared(ServerKind.MYSQL);
        assumeFalse(mesh.east().direct().value("SELECT VERSION()").startsWith("8.0."), "tags came with MySQL 8.3");
        String schema = mesh.newSchema("CREATE TABLE t (v INT)");
        for (int v = 1; v <= 2; v++) {
            String insert = "INSERT INTO t VALUES (" + v + ")";
            apart(mesh, () -> mesh.east().direct().in(schema).execute("SET gtid_next = 'AUTOMATIC:import'", insert));
        }
        mesh.awaitCaughtUp();
        assertThat(mesh.west().link("east").position()).contains(":import:");
        assertThat(mesh.west().in(schema).rows("SELECT v FROM t")).containsExactly(List.of("1"), List.of("2"));
    }

    /** Inserted at one site, then moved to other rows at the other. */
    @EachKind
    void everyTypeCrossesBothWays(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        List<Samples.Sample> all =
                Samples.of(ServerVersion.parse(mesh.east().direct().value("SELECT VERSION()")), 4);
        String session = "SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO', time_zone = '+00:00'";
        List<String> filling = new ArrayList<>(List.of(session));
        List<String> moving = new ArrayList<>(List.of(session));
        for (int from = 0; from < all.size(); from += SAMPLE_COLUMNS) {
            List<Samples.Sample> samples = all.subList(from, Math.min(all.size(), from + SAMPLE_COLUMNS));
            int count = samples.size();
            String table = "t" + from;
            filling.add("CREATE TABLE " + table + " (id INT AUTO_INCREMENT PRIMARY KEY, "
                    + each(count, i -> "c" + i + " " + samples.get(i).type()) + ")");
            filling.add("INSERT INTO " + table + " VALUES "
                    + each(
                            SAMPLE_ROWS,
                            row -> "(" + row + ", "
                                    + each(count, i -> samples.get(i).value(row)) + ")"));
            moving.add("CREATE TEMPORARY TABLE old" + table + " SELECT * FROM " + table);
            moving.add("UPDATE " + table + " t JOIN old" + table + " o ON o.id = (t.id + 1) % " + SAMPLE_ROWS + " SET "
                    + each(count, i -> "t.c" + i + " = o.c" + i));
        }
        String schema = mesh.newSchema(filling.toArray(String[]::new));
        mesh.awaitEqual(schema);
        mesh.west().in(schema).execute(moving.toArray(String[]::new));
        mesh.awaitEqual(schema);
    }

    private static String each(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining(", "));
    }

    @EachKind
    void rowsFromBeforeAndAfterSchemaChangesLandInTheirColumns(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, a INT, z INT)");
        apart(mesh, () -> {
            mesh.east()
                    .in(schema)
                    .execute(
                            "INSERT INTO t VALUES (1, 10, 19)",
                            "ALTER TABLE t ADD b INT DEFAULT 7 AFTER a",
                            "INSERT INTO t VALUES (2, 20, 21, 29)",
                            "ALTER TABLE t ADD c INT FIRST",
                            "UPDATE t SET c = id * 100");
            mesh.west().in(schema).execute("INSERT INTO t VALUES (3, 30, 39)");
        });
        mesh.awaitEqual(schema);
        apart(mesh, () -> {
            for (MeshSite site : mesh.sites()) {
                site.direct().in(schema).execute("ALTER TABLE t MODIFY z INT FIRST", "ALTER TABLE t DROP a");
            }
            mesh.east().in(schema).execute("UPDATE t SET z = z + 1");
        });
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).value("SELECT GROUP_CONCAT(CONCAT_WS(':', id, b, c, z) ORDER BY id) FROM t"))
                .isEqualTo("1:7:100:20,2:21:200:30,3:7:40");
    }

    @EachKind
    void withNoKeyExactlyTheRightRowChanges(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (name VARCHAR(9) COLLATE utf8mb4_general_ci, v INT)",
                "INSERT INTO t VALUES ('a', 0), ('A', 0), ('a ', 0), ('b', 0), ('b', 0), ('c', 0), ('c', 0)");
        Login east = mesh.east().in(schema);
        east.execute(
                "UPDATE t SET v = 1 WHERE HEX(name) = '41'",
                "DELETE FROM t WHERE HEX(name) = '6120'",
                "UPDATE t SET v = 2 WHERE name = 'b' LIMIT 1",
                "DELETE FROM t WHERE name = 'c' LIMIT 1");
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).value("SELECT GROUP_CONCAT(name, v ORDER BY HEX(name), v) FROM t"))
                .isEqualTo("A1,a0,b0,b2,c0");

        apart(mesh, () -> {
            east.execute("DELETE FROM t WHERE name = 'c'");
            mesh.west().in(schema).execute("DELETE FROM t WHERE name = 'c'");
        });
        mesh.west().awaitStopped("east", "has no key");
        mesh.east().awaitStopped("west", "has no key");
        mesh.west().root().execute("ADMIN SKIP BDR LINK east");
        mesh.east().root().execute("ADMIN SKIP BDR LINK west");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void manyRowsLandInColumnsThatWereMovedWithTheBinlogOff(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String rows = IntStream.range(1, 100).mapToObj(n -> "(" + n + ", 1, 2)").collect(joining(","));
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)",
                "CREATE TABLE bare (id INT, a INT, b INT)",
                "INSERT INTO t VALUES " + rows,
                "INSERT INTO bare SELECT * FROM t",
                "UPDATE bare SET a = id",
                "UPDATE bare SET b = 3 WHERE id > 9",
                "DELETE FROM bare WHERE id % 2 = 0");
        mesh.awaitEqual(schema);
        Login west = mesh.west().direct().in(schema);
        west.execute("SET sql_log_bin = 0", "ALTER TABLE t MODIFY a INT AFTER b");
        mesh.east().in(schema).execute("INSERT INTO t SELECT id + 100, a, b FROM t");
        mesh.awaitCaughtUp();
        assertThat(west.value("SELECT COUNT(*) FROM t WHERE a = 1 AND b = 2")).isEqualTo("198");
    }

    @EachKind
    void cascadesAndTriggersHappenOnce(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE parent (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE child (parent INT, n INT, v INT, PRIMARY KEY (parent, n), FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE audit (what VARCHAR(9))");
        everywhere(
                mesh,
                schema,
                "CREATE TRIGGER raised BEFORE INSERT ON parent FOR EACH ROW SET NEW.v = NEW.v + 1",
                "CREATE TRIGGER noted AFTER DELETE ON parent FOR EACH ROW INSERT INTO audit VALUES (OLD.id)");
        Login east = mesh.east().in(schema);
        east.execute(
                "SET foreign_key_checks = 0",
                "INSERT INTO child VALUES (1, 1, 0), (2, 1, 0), (2, 2, 0), (3, 1, 0)",
                "INSERT INTO parent VALUES (1, 0), (2, 0), (3, 0)",
                "DELETE FROM parent WHERE id = 3",
                "SET foreign_key_checks = 1",
                "DELETE FROM parent WHERE id = 1",
                "UPDATE parent SET id = 20");
        mesh.awaitEqual(schema);
        east.execute("UPDATE child SET v = 5");
        mesh.awaitEqual(schema);
        assertThat(mesh.west()
                        .in(schema)
                        .value("SELECT GROUP_CONCAT(parent, ':', n, ':', v ORDER BY parent, n) FROM child"))
                .isEqualTo("3:1:5,20:1:5,20:2:5");
        assertThat(mesh.west().in(schema).value("SELECT GROUP_CONCAT(what ORDER BY what) FROM audit"))
                .isEqualTo("1,3");
    }

    @EachKind
    void aChildThatMovesToAMissingParentStopsTheLink(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON UPDATE CASCADE)",
                "INSERT INTO parent VALUES (1), (2)",
                "INSERT INTO child VALUES (1, 1)");
        Login west = mesh.west().direct().in(schema);
        west.execute("SET sql_log_bin = 0", "DELETE FROM parent WHERE id = 2");
        mesh.east().in(schema).execute("UPDATE child SET parent = 2");
        mesh.west().awaitStopped("east", "foreign key constraint fails");
        west.execute("SET sql_log_bin = 0", "INSERT INTO parent VALUES (2)");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
    }

    @Test
    void aDocumentThatChangesOnlyATypeArrives() throws Exception {
        Needs.kind(ServerKind.MYSQL);
        Mesh mesh = Mesh.shared(ServerKind.MYSQL);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, j JSON, v INT)",
                "INSERT INTO t VALUES (1, JSON_ARRAY('2020-01-01'), 0)");
        apart(
                mesh,
                () -> mesh.east()
                        .in(schema)
                        .execute("UPDATE t SET j = JSON_ARRAY(DATE '2020-01-01'), v = 1", "UPDATE t SET v = 0"));
        mesh.awaitEqual(schema);
        assertThat(mesh.west().in(schema).value("SELECT JSON_TYPE(j -> '$[0]') FROM t"))
                .isEqualTo("DATE");
    }

    @EachKind
    void compressedTransactionsArrive(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
        String compress =
                kind == ServerKind.MYSQL ? "SET binlog_transaction_compression = " : "SET GLOBAL log_bin_compress = ";
        mesh.east()
                .in(schema)
                .execute(
                        compress + "ON",
                        "INSERT INTO t VALUES (1, REPEAT('a', 9000)), (2, REPEAT('b', 9000))",
                        "UPDATE t SET v = CONCAT(v, id)",
                        compress + "OFF");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void whatIsNotLoggedWholeStopsTheLinkAndNamesTheSetting(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, j JSON)",
                "INSERT INTO t VALUES (1, 0, JSON_OBJECT('n', 0, 'text', REPEAT('x', 200)))");
        Map<String, String> settings =
                new TreeMap<>(Map.of("binlog_row_image", "MINIMAL", "binlog_format", "STATEMENT"));
        if (kind == ServerKind.MYSQL) {
            settings.put("binlog_row_value_options", "PARTIAL_JSON");
        }
        String change = "UPDATE t SET v = v + 1, j = JSON_SET(j, '$.n', v)";
        Login west = mesh.west().in(schema);
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String before = west.value("SELECT v FROM t");
            mesh.east().direct().in(schema).execute("SET " + setting.getKey() + " = " + setting.getValue(), change);
            mesh.west().awaitStopped("east", setting.getKey());
            assertThat(west.value("SELECT v FROM t")).isEqualTo(before);
            west.execute("ADMIN REPLACE BDR LINK east WITH '"
                    + change.replace("'", "''").replace("UPDATE t", "UPDATE " + schema + ".t") + "'");
            mesh.awaitEqual(schema);
        }
    }

    @EachKind
    void aManagedServicesHeartbeatIsPassedOverAndTheLogsGoQuiet(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 0)");
        mesh.east()
                .direct()
                .execute(
                        "SET binlog_format = STATEMENT",
                        "CREATE TABLE mysql.rds_heartbeat2 (id INT PRIMARY KEY, value BIGINT)",
                        "INSERT INTO mysql.rds_heartbeat2(id, value) values (1,1700000000000) ON DUPLICATE KEY UPDATE value = 1700000000000",
                        "USE mysql",
                        "UPDATE rds_heartbeat2 SET value = value + 1",
                        "DROP TABLE rds_heartbeat2");
        mesh.east().in(schema).execute("ALTER TABLE t ADD w INT", "UPDATE t SET w = 1");
        mesh.awaitEqual(schema);
        mesh.awaitQuiet();
    }
}
