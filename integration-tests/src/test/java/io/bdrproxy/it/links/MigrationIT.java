package io.bdrproxy.it.links;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Queries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One-way migration, from each kind of server to the other. */
@Costly(ServerKind.MARIADB)
class MigrationIT {
    private static final Map<ServerKind, Database> SERVERS = new EnumMap<>(ServerKind.class);
    private static final String UNTIDY = "'{\"b\":  [1.50, 1e2, \"\\\\u00e9\"],\\n\"a\":null, \"long key\":0.1}'";

    /** MySQL reads some of these inexactly. */
    private static final String LONG_NUMBERS = new Random(1)
            .doubles(200)
            .mapToObj(number -> Double.toString(number / 1000))
            .collect(joining(",", "'[", ",1234567890123456789012345]'"));

    @TempDir
    Path directory;

    @AfterAll
    static void stopServers() {
        SERVERS.values().forEach(Database::close);
        SERVERS.clear();
    }

    /** Both hand out the same AUTO_INCREMENT values. */
    private static Database server(ServerKind kind) {
        return SERVERS.computeIfAbsent(
                kind, absent -> Database.start(kind, Mesh.serverOptions("east").with("--auto-increment-increment=1")));
    }

    private static ServerKind other(ServerKind kind) {
        return kind == ServerKind.MYSQL ? ServerKind.MARIADB : ServerKind.MYSQL;
    }

    @EachKind
    void aLiveDatabaseMovesAsTheDocsSay(ServerKind kind) throws Exception {
        Database target = server(other(kind));
        Database source = server(kind);
        try (var migration = new Migration(source, target, Map.of())) {
            source.root().execute("CREATE DATABASE shop CHARACTER SET utf8mb4");
            Login old = migration.from();
            old.execute(
                    "CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, n INT, note VARCHAR(40), doc JSON)",
                    "CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, n INT)",
                    "CREATE TABLE queue (id INT AUTO_INCREMENT PRIMARY KEY)",
                    "CREATE TRIGGER audited AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit (n) VALUES (NEW.n)",
                    "INSERT INTO orders VALUES (1, 0, 'utf8mb4_0900_ utf8mb4_uca1400_ 😀', " + UNTIDY
                            + "), (2, 0, NULL, " + LONG_NUMBERS + ")",
                    "CREATE TABLE hosts "
                            + (kind == ServerKind.MARIADB
                                    ? "(id UUID PRIMARY KEY, six INET6, four INET4)"
                                    : "(id CHAR(36) PRIMARY KEY, six VARCHAR(39), four VARCHAR(15))"),
                    "INSERT INTO hosts VALUES (UUID(), '1:0:2:3:4:5:6:7', '10.0.0.0'), ('f81d4fae-7dec-41d0-a765-00a0c91e6b00', '::ffff:1.2.3.4', NULL)");
            assertThat(Command.bdrProxy(
                                    "check",
                                    "--config",
                                    migration.configuration().writeTo(directory).toString())
                            .run()
                            .success())
                    .contains("suit a migration")
                    .doesNotContain("link back");
            migration.launch().expectError("has no position");
            migration.awaitStopped("has no position");

            underLoad(old, () -> migration.admin("ADMIN START BDR LINK old AT '" + copy(source, target) + "'"));
            old.execute(
                    "UPDATE orders SET note = 'seen' WHERE id = 1",
                    "DELETE FROM orders WHERE id = 2",
                    "UPDATE hosts SET four = '255.0.0.1'");
            for (String address : List.of(
                    "::",
                    "::1",
                    "1::",
                    "::1:0",
                    "::fffe:1:2",
                    "1:0:0:2:0:0:3:4",
                    "1:0:2:0:0:0:3:0",
                    "a:b:c:d:e:f:10:ffff")) {
                old.execute("INSERT INTO hosts VALUES (UUID(), '" + address + "', '0.0.0.0')");
            }
            old.execute("BEGIN", "INSERT INTO queue VALUES (), (), ()", "DELETE FROM queue", "COMMIT");

            old.execute("ANALYZE TABLE orders", "SET GLOBAL read_only = ON");
            migration.awaitEqual();
            try (Connection connection = old.connect()) {
                String[] counters = Manual.statements(Migration.PAGE, "AUTO_INCREMENT = ");
                Queries.execute(connection, counters[0]);
                migration.to().execute(Queries.column(connection, counters[1]).toArray(String[]::new));
            }
            migration.admin("ADMIN REMOVE BDR SITE old");
            migration.to().execute("INSERT INTO queue VALUES ()", "INSERT INTO orders (n) VALUES (-1)");
            assertThat(migration.to().value("SELECT id FROM queue")).isEqualTo("4");
            assertThat(migration.to().value("SELECT COUNT(*) FROM audit WHERE n = -1"))
                    .isEqualTo("1");
            assertThat(old.rows("SHOW DATABASES LIKE '\\_bdr'")).isEmpty();
        }
    }

    /** Runs the page's commands, and returns the GTIDs that they print. */
    private String copy(Database source, Database target) throws IOException {
        Client dump = Client.dump(source.kind());
        String script = alias(dump, source)
                + alias(Client.shell(target.kind()), target)
                + Manual.block(Migration.PAGE, dump + " -h old");
        return Manual.shell(script, directory).run().success().strip();
    }

    /** Puts the server's address and login in place of {@code -h HOST}. */
    private static String alias(Client client, Database server) {
        return client + "() { shift 2; command "
                + Command.client(client, server.root()).line() + " \"$@\"; }\n";
    }

    private static void underLoad(Login login, Sites.Writes work) throws Exception {
        var done = new AtomicBoolean();
        var rounds = new AtomicInteger();
        try (ExecutorService threads = Executors.newSingleThreadExecutor()) {
            Future<?> load = threads.submit(() -> {
                try (Connection connection = login.connect()) {
                    while (!done.get()) {
                        Queries.execute(
                                connection,
                                "INSERT INTO orders (n) VALUES (" + rounds.incrementAndGet() + ")",
                                "UPDATE orders SET n = n + 1 WHERE id = 1",
                                "DO SLEEP(0.005)");
                    }
                }
                return null;
            });
            try {
                await().until(() -> rounds.get() > 1);
                work.run();
            } finally {
                done.set(true);
            }
            load.get();
        }
    }

    @EachKind
    void anEmptyDatabaseIsFollowedThroughEveryKindOfDdl(ServerKind kind) throws Exception {
        Database target = server(other(kind));
        Database source = server(kind);
        Map<String, Object> settings = kind == ServerKind.MYSQL
                ? Map.of("plugins", List.of(Map.of("name", "collations", "jar", buildPlugin())))
                : Map.of("exclude", List.of("shop.ids"), "plugins", List.of(Map.of("name", "column-rewrite")));
        try (var migration = new Migration(source, target, settings)) {
            migration.launch().awaitReady();
            source.root().execute("CREATE DATABASE shop CHARACTER SET utf8mb4");
            changeDocuments(migration);
            changeDefinitions(migration);
            changeOnline(migration);
            if (kind == ServerKind.MYSQL) {
                mapCollations(migration);
            } else {
                rewriteAtMySql(migration);
            }
            meetRefusals(migration, kind);
        }
    }

    private static void changeDocuments(Migration migration) throws SQLException {
        for (String table : List.of(
                "keyed (id INT PRIMARY KEY, doc JSON)",
                "keyless (id INT, doc JSON)",
                "retyped (id INT PRIMARY KEY, doc TEXT)")) {
            String name = table.substring(0, table.indexOf(' '));
            migration
                    .from()
                    .execute(
                            "CREATE TABLE " + table,
                            "INSERT INTO " + name + " VALUES (1, " + UNTIDY + "), (2, " + UNTIDY + "), (3, "
                                    + (name.equals("keyless") ? UNTIDY : LONG_NUMBERS)
                                    + "), (4, 'null'), (5, NULL), (6, JSON_OBJECT('price', 1.10, 'at', DATE '2020-02-03'))",
                            "ALTER TABLE " + name + " MODIFY doc JSON",
                            "UPDATE " + name + " SET doc = JSON_SET(doc, '$.c', 3) WHERE id IN (1, 6)",
                            "UPDATE " + name + " SET id = id + 10 WHERE id <> 3",
                            "DELETE FROM " + name + " WHERE id IN (3, 14)");
        }
        migration.awaitEqual();
    }

    private static void changeDefinitions(Migration migration) throws SQLException {
        migration
                .from()
                .execute(
                        "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(20), b INT, c INT)",
                        "INSERT INTO t VALUES (1, '10', 1, 1), (2, '20', 2, 2), (30, '30', 3, 3)",
                        "CREATE TABLE selected SELECT id, CONCAT(a, 'é') a FROM t",
                        "CREATE TABLE documents SELECT * FROM keyed",
                        "CREATE TABLE nothing SELECT * FROM t WHERE FALSE",
                        "CREATE TABLE alike LIKE t",
                        "INSERT INTO alike SELECT * FROM t",
                        "TRUNCATE alike",
                        "INSERT INTO alike VALUES (1, 'again', 1, 1)",
                        "ALTER TABLE t MODIFY a BIGINT, DROP c, RENAME COLUMN b TO d",
                        "UPDATE t SET a = a + 1",
                        "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, d)",
                        "ALTER TABLE t PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (2), PARTITION high VALUES LESS THAN MAXVALUE)",
                        "ALTER TABLE t DROP PARTITION low",
                        "RENAME TABLE t TO renamed, alike TO t",
                        "UPDATE renamed SET d = d + 1",
                        "CREATE VIEW seen AS SELECT id FROM renamed",
                        "DROP TABLE nothing");
        migration.awaitEqual();
    }

    /** As pt-online-schema-change does it. */
    private static void changeOnline(Migration migration) throws SQLException {
        migration
                .from()
                .execute(
                        "CREATE TABLE _keyed_new LIKE keyed",
                        "ALTER TABLE _keyed_new MODIFY id BIGINT, ADD extra INT DEFAULT 7",
                        "CREATE TRIGGER on_insert AFTER INSERT ON keyed FOR EACH ROW REPLACE INTO _keyed_new (id, doc) VALUES (NEW.id, NEW.doc)",
                        "CREATE TRIGGER on_update AFTER UPDATE ON keyed FOR EACH ROW BEGIN REPLACE INTO _keyed_new (id, doc) VALUES (NEW.id, NEW.doc); END",
                        "CREATE TRIGGER on_delete AFTER DELETE ON keyed FOR EACH ROW DELETE FROM _keyed_new WHERE id = OLD.id",
                        "INSERT INTO keyed VALUES (20, " + UNTIDY + ")",
                        "INSERT IGNORE INTO _keyed_new (id, doc) SELECT id, doc FROM keyed",
                        "UPDATE keyed SET doc = '[1,2]' WHERE id = 11",
                        "DELETE FROM keyed WHERE id = 12",
                        "RENAME TABLE keyed TO _keyed_old, _keyed_new TO keyed",
                        "DROP TRIGGER on_insert",
                        "DROP TABLE _keyed_old",
                        "UPDATE keyed SET extra = extra + 1");
        migration.awaitEqual();
    }

    private String buildPlugin() throws IOException {
        Files.writeString(directory.resolve("Collations.java"), Manual.block("plugins.md", "class Collations"));
        Manual.shell(Manual.block("plugins.md", "javac "), directory)
                .environment("BDR_HOME", System.getProperty("bdr.home"))
                .environment(
                        "PATH",
                        Path.of(System.getProperty("java.home"), "bin") + File.pathSeparator + System.getenv("PATH"))
                .run()
                .success();
        return directory.resolve("collations.jar").toString();
    }

    private static void mapCollations(Migration migration) throws SQLException {
        migration.from().execute("""
            CREATE TABLE named ( -- it's a comment
              a VARCHAR(60) COLLATE utf8mb4_0900_as_cs PRIMARY KEY COMMENT 'don\\'t COLLATE utf8mb4_0900_bin', /* nor " this */
              b VARCHAR(60) /*!40100 COLLATE utf8mb4_0900_bin */ COMMENT "COLLATE utf8mb4_0900_ai_ci",
              c VARCHAR(60) COLLATE 'utf8mb4_0900_as_ci', # COLLATE utf8mb4_0900_bin
              `COLLATE utf8mb4_0900_bin` TEXT
            ) COLLATE=UTF8MB4_0900_AI_CI""", "INSERT INTO named (a) VALUES ('a'), ('A'), ('a ')");
        migration.awaitEqual();
        assertThat(
                        migration
                                .to()
                                .rows(
                                        "SELECT collation_name, column_comment FROM information_schema.columns WHERE table_name = 'named' ORDER BY ordinal_position"))
                .containsExactly(
                        List.of("utf8mb4_uca1400_nopad_as_cs", "don't COLLATE utf8mb4_0900_bin"),
                        List.of("utf8mb4_nopad_bin", "COLLATE utf8mb4_0900_ai_ci"),
                        List.of("utf8mb4_uca1400_nopad_as_ci", ""),
                        List.of("utf8mb4_uca1400_nopad_ai_ci", ""));
        assertThat(migration.to().value("SELECT statement FROM _bdr.stamp ORDER BY id DESC LIMIT 1"))
                .contains("# COLLATE utf8mb4_0900_bin");
    }

    /** MariaDB widens a column in an instant, and MySQL refuses to. */
    private static void rewriteAtMySql(Migration migration) throws SQLException {
        migration
                .from()
                .execute(
                        "CREATE TABLE widened (id INT PRIMARY KEY, a VARCHAR(5), b INT, UNIQUE KEY pair (b, a(4)))",
                        "INSERT INTO widened VALUES (1, 'é', 1), (2, NULL, 1)");
        migration.awaitNoClient();
        migration
                .from()
                .execute(
                        "ALTER TABLE widened MODIFY a VARCHAR(20), ALGORITHM = INSTANT",
                        "UPDATE widened SET a = REPEAT(id, 20)");
        migration.awaitEqual();
        assertThat(migration.to().rows("SHOW CREATE TABLE widened").getFirst().get(1))
                .contains("UNIQUE KEY `pair` (`b`,`a`(4))");
        assertThat(migration.to().value("SELECT statement FROM _bdr.stamp ORDER BY id DESC LIMIT 1"))
                .contains("CHANGE COLUMN _bdr_rewrite_1");
    }

    private static void meetRefusals(Migration migration, ServerKind kind) throws SQLException {
        boolean mysql = kind == ServerKind.MYSQL;
        migration
                .from()
                .execute(
                        mysql
                                ? "ALTER TABLE t ADD token CHAR(36), ADD INDEX ((b + 1))"
                                : "ALTER TABLE t ADD token UUID",
                        "UPDATE t SET token = UUID()",
                        mysql ? "CREATE INDEX odd ON t ((c + 1))" : "CREATE INDEX IF NOT EXISTS odd ON t (c)",
                        "UPDATE t SET c = 9");
        assertThat(migration.awaitStopped("ADD token")).contains("1064", "error in your SQL syntax");
        migration.admin("ADMIN REPLACE BDR LINK old WITH 'ALTER TABLE t ADD token CHAR(36)'");
        migration.awaitStopped("odd ON t");
        migration.admin("ADMIN SKIP BDR LINK old");
        migration
                .from()
                .execute(
                        mysql
                                ? "CREATE TABLE filled (INDEX ((b + 1))) SELECT id, b FROM t"
                                : "CREATE TABLE filled SELECT id, b, token FROM t");
        migration.awaitStopped("CREATE TABLE `filled`");
        assertThatThrownBy(() -> migration.admin("ADMIN REPLACE BDR LINK old WITH 'CREATE TABLE filled (id INT)'"))
                .hasMessageContaining("still stopped");
        migration.awaitStopped("its table has been created");
        migration.admin("ADMIN REPLACE BDR LINK old WITH 'ALTER TABLE filled ADD b INT"
                + (mysql ? "" : ", ADD token CHAR(36)") + "'");
        if (!mysql) {
            migration.from().execute("CREATE SEQUENCE ids", "UPDATE t SET b = NEXTVAL(ids) + 100");
        }
        migration.awaitEqual();
    }

    @Test
    void sequencesHandOutNoUsedValueAfterTheCutOver() throws Exception {
        Database source = Database.shared(ServerKind.MARIADB);
        try (var migration = new Migration(source, server(ServerKind.MARIADB), Map.of())) {
            migration.launch().awaitReady();
            source.root().execute("CREATE DATABASE shop");
            migration
                    .from()
                    .execute(
                            "CREATE SEQUENCE up CACHE 10",
                            "CREATE SEQUENCE down INCREMENT -2 START -1 NOCACHE",
                            "CREATE SEQUENCE round MAXVALUE 20 NOCACHE CYCLE",
                            "CREATE SEQUENCE moved NOCACHE",
                            "CREATE TABLE t (id INT PRIMARY KEY DEFAULT NEXTVAL(up), a INT, b INT)",
                            "INSERT INTO t (a, b) SELECT NEXTVAL(down), NEXTVAL(round) FROM seq_1_to_25",
                            "DO SETVAL(moved, 900)",
                            "ALTER SEQUENCE moved RESTART 500",
                            "BEGIN",
                            "INSERT INTO t (a) VALUES (NEXTVAL(moved))",
                            "ROLLBACK");
            migration.awaitEqual();
            assertThat(migration.to().rows("SELECT NEXTVAL(up), NEXTVAL(down), NEXTVAL(round), NEXTVAL(moved)"))
                    .containsExactly(List.of("31", "-51", "6", "501"));
        }
    }
}
