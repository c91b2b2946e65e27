package io.bdrproxy.it.links;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;

/** The plugin column-rewrite, from each kind of source to a MariaDB that changes no column in place. */
@Costly(ServerKind.MYSQL)
class ColumnRewriteIT {
    private static Database target;

    /** A column's old and new type, and its values. */
    private record Retyping(String from, String to, List<String> values) {
        Retyping(String from, String to, String... values) {
            this(from, to, List.of(values));
        }
    }

    /** A table t, the clauses of an ALTER that is to be declined, and part of the reason. */
    private record Refusal(String columns, String alteration, String reason, List<String> setUp) {
        Refusal(String columns, String alteration, String reason, String... setUp) {
            this(columns, alteration, reason, List.of(setUp));
        }
    }

    private static final List<Retyping> RETYPINGS = List.of(
            new Retyping("BIGINT", "TINYINT", "-128", "127"),
            new Retyping("INT", "BIGINT UNSIGNED", "0", "2147483647"),
            new Retyping("DECIMAL(10,4)", "DECIMAL(4,2)", "1.005", "-1.005", "99.9949", "-0.004"),
            new Retyping("DECIMAL(10,4)", "INT", "2.5", "-2.5", "0.4999"),
            new Retyping("DOUBLE", "INT", "2.5", "3.5", "-0.5", "-2.5"),
            new Retyping("FLOAT", "DECIMAL(20,10)", "0.1", "16777217", "-1.005"),
            new Retyping("DOUBLE", "DECIMAL(6,2)", "1.005", "2.675", "0.125"),
            new Retyping("DOUBLE", "FLOAT", "0.1", "1.00000005960464488", "-3.25"),
            new Retyping("FLOAT", "DOUBLE", "0.1", "1.1"),
            new Retyping("VARCHAR(20)", "INT", "'007'", "'+1'", "'-12'"),
            new Retyping("VARCHAR(20)", "DECIMAL(5,1)", "'1.25'", "'-0.04'", "'3'"),
            new Retyping("DECIMAL(6,3)", "VARCHAR(8)", "1.5", "-0.001"),
            new Retyping("VARCHAR(20)", "CHAR(2)", "'😀é'", "'a '", "''"),
            new Retyping("CHAR(9)", "VARCHAR(3)", "'ab  '", "'\\\\'''"),
            new Retyping("TEXT", "VARCHAR(3) CHARACTER SET latin1 COLLATE latin1_bin", "'é€'", "'a '"),
            new Retyping("VARCHAR(5) CHARACTER SET latin1", "TINYTEXT", "'é€'"),
            new Retyping("VARCHAR(5)", "BINARY(4)", "'é'", "''"),
            new Retyping("BLOB", "VARCHAR(2)", "x'c3a9'"),
            new Retyping("ENUM('a','2','b')", "ENUM('2','b,)')", "'2'"),
            new Retyping("ENUM('x','y')", "CHAR(1)", "'y'"),
            new Retyping("VARCHAR(5)", "ENUM('it''s','1','0')", "'it''s'", "'1'"),
            new Retyping("DATETIME(6)", "DATETIME", "'2020-12-31 23:59:59.5'", "'2020-01-01 00:00:00.499999'"),
            new Retyping(
                    "TIMESTAMP(6) NULL", "TIMESTAMP(2) NULL", "'2020-06-01 10:00:00.125'", "'2020-06-01 10:00:00.999'"),
            new Retyping("TIME(3)", "TIME(1)", "'-00:00:01.25'", "'100:00:59.96'", "'-00:00:00.04'", "'-00:00:00.06'"),
            new Retyping("DATETIME", "DATE", "'2020-02-29 23:59:59'"),
            new Retyping("DATE", "DATETIME(3)", "'2020-02-29'"),
            new Retyping("VARCHAR(30)", "DATETIME", "'2020-02-29 01:02:03'"),
            new Retyping("DATETIME(2)", "VARCHAR(30)", "'2020-02-29 01:02:03.5'"));

    private static final String KEYED = "id INT PRIMARY KEY, a VARCHAR(100)";
    private static final String NARROW = "MODIFY a VARCHAR(3)";
    private static final List<Refusal> REFUSALS = List.of(
            new Refusal("a VARCHAR(100) PRIMARY KEY", NARROW, "a is in the primary key"),
            new Refusal(
                    KEYED + ", KEY (a), b VARCHAR(100), FOREIGN KEY (b) REFERENCES t (a)",
                    "MODIFY a VARCHAR(100) NOT NULL",
                    "a is in a foreign key"),
            new Refusal(KEYED + ", b INT AS (LENGTH(a)) STORED", NARROW, "a is used by `b`"),
            new Refusal(KEYED + ", b TEXT, FULLTEXT (b)", NARROW, "the index b is full-text"),
            new Refusal(KEYED + ", CHECK (a <> '')", NARROW, "a is used by CONSTRAINT"),
            new Refusal(KEYED + ", b INT AS (id + 1) VIRTUAL", NARROW, "the virtual column b would move"),
            new Refusal(
                    KEYED,
                    NARROW,
                    "would fire the triggers [counted]",
                    "CREATE TRIGGER counted BEFORE UPDATE ON t FOR EACH ROW SET NEW.id = NEW.id + 1"),
            new Refusal(KEYED, NARROW + ", ENGINE = InnoDB", "cannot combine a copy with ENGINE"),
            new Refusal(
                    "id INT PRIMARY KEY, a DATETIME", "MODIFY a TIMESTAMP NULL", "cannot be sure what the source made"),
            new Refusal(
                    "id INT PRIMARY KEY, a TIMESTAMP(6) NULL",
                    "MODIFY a TIMESTAMP DEFAULT '2001-01-01'",
                    "neither NULL nor NOT NULL"),
            new Refusal("a VARCHAR(100)", NARROW, "no primary key", "INSERT INTO t " + Sites.numbers(10)),
            new Refusal(
                    KEYED,
                    "MODIFY a VARCHAR(3) NOT NULL",
                    "in the row (id = 2), a",
                    "INSERT INTO t VALUES (1, ''), (2, NULL)"),
            new Refusal(
                    KEYED,
                    "MODIFY a VARCHAR(3) CHARACTER SET latin1",
                    "in the row (id = 3), a",
                    "INSERT INTO t VALUES (1, '?'), (3, '表')"),
            new Refusal(KEYED, "MODIFY a INT", "in the row (id = 4), a", "INSERT INTO t VALUES (1, '1'), (4, '1x')"),
            new Refusal(
                    "id INT PRIMARY KEY, a INT",
                    "MODIFY a TINYINT",
                    "in the row (id = 5), a",
                    "INSERT INTO t VALUES (1, 127), (5, 128)"),
            new Refusal(
                    "id INT PRIMARY KEY, a DECIMAL(4,2) UNIQUE",
                    "MODIFY a INT",
                    "(id = 1) and (id = 2) would clash",
                    "INSERT INTO t VALUES (1, 1.1), (2, 1.2)",
                    "SET sql_log_bin = 0",
                    "DELETE FROM t WHERE id = 2"));

    @AfterAll
    static void stopTarget() {
        if (target != null) {
            target.close();
            target = null;
        }
    }

    @EachKind
    void aRefusedChangeIsMadeByCopying(ServerKind kind) throws Exception {
        if (target == null) {
            target = Database.start(
                    ServerKind.MARIADB, Mesh.serverOptions("east").with("--alter-algorithm=INSTANT"));
        }
        Database source = Database.shared(kind);
        try (var migration = new Migration(
                source,
                target,
                Map.of("plugins", List.of(Map.of("name", "column-rewrite", "config", Map.of("chunk_rows", "2")))))) {
            Proxy proxy = migration.launch();
            proxy.awaitReady();
            source.root().execute("CREATE DATABASE shop CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci");
            convertValues(migration);
            keepTheRest(migration);
            if (kind == Needs.anyKind()) {
                surviveKill(migration, proxy);
                waitForTheOperator(migration);
                decline(migration);
            }
        }
    }

    private static void convertValues(Migration migration) throws SQLException {
        migration
                .from()
                .execute("CREATE TABLE kinds (id INT PRIMARY KEY, touched INT, "
                        + each((name, column) -> name + " " + column.from()) + ")");
        for (int row = 0; row < 5; row++) {
            int index = row;
            migration
                    .from()
                    .execute("INSERT INTO kinds VALUES (" + row + ", 0, "
                            + each((name, column) -> index < column.values().size()
                                    ? column.values().get(index)
                                    : "NULL")
                            + ")");
        }
        alter(migration, "ALTER TABLE kinds " + each((name, column) -> "MODIFY " + name + " " + column.to()));
        // The link compares each row with the source's, byte for byte.
        migration.from().execute("UPDATE kinds SET touched = 1");
        migration.awaitEqual();
        assertThat(lastRewrite()).contains("_bdr_rewrite_" + (RETYPINGS.size() + 1));
    }

    private static String each(BiFunction<String, Retyping, String> text) {
        return IntStream.range(0, RETYPINGS.size())
                .mapToObj(i -> text.apply("c" + i, RETYPINGS.get(i)))
                .collect(joining(", "));
    }

    private static void keepTheRest(Migration migration) throws SQLException {
        migration
                .from()
                .execute(
                        """
            CREATE TABLE `people` (
              region VARCHAR(9) CHARACTER SET latin1, id INT, twice INT AS (id * 2) VIRTUAL, `na me` VARCHAR(100) NOT NULL, born DATETIME NOT NULL, age INT, spare INT, old INT,
              next INT AS (age + 1) STORED, at TIMESTAMP(6) NOT NULL DEFAULT '2001-01-01' ON UPDATE CURRENT_TIMESTAMP(6),
              PRIMARY KEY (region, id), UNIQUE KEY whole (age, `na me`), KEY short (`na me`(5) DESC, born) COMMENT 'it''s short', KEY lengthy (`na me`(70)), KEY unwanted (born))""",
                        "CREATE TRIGGER inserted BEFORE INSERT ON people FOR EACH ROW SET NEW.old = 1",
                        "INSERT INTO people (region, id, `na me`, born, age) SELECT ELT(n % 3 + 1, 'é', 'a''\\\\', 'Z'), n, CONCAT('name ', n), '1990-01-02 03:04:05', n FROM ("
                                + Sites.numbers(10) + ") numbers");
        alter(migration, """
            ALTER TABLE shop.people ADD nick CHAR(3) DEFAULT 'n' AFTER name, -- MODIFY age TINYINT,
              CHANGE `na me` name VARCHAR(50) NOT NULL DEFAULT 'x, y' COMMENT 'KEY; AFTER id', MODIFY COLUMN born DATE NOT NULL AFTER next,
              DROP spare, RENAME COLUMN old TO older, DROP KEY unwanted, ADD UNIQUE (name, id), COMMENT 'folk',
              ADD seen TIMESTAMP NULL DEFAULT NULL ON UPDATE CURRENT_TIMESTAMP, ALGORITHM = COPY""");
        migration.awaitEqual();
        String where = " WHERE table_schema = 'shop' AND table_name = 'people' ORDER BY 1, 2";
        for (String query : List.of(
                "SELECT index_name, seq_in_index, column_name, sub_part, non_unique, collation, index_comment FROM information_schema.statistics",
                "SELECT column_name, data_type, character_maximum_length, is_nullable, column_comment, column_default IS NULL AND is_nullable = 'NO' FROM information_schema.columns",
                "SELECT table_name, table_comment FROM information_schema.tables")) {
            assertThat(migration.to().rows(query + where))
                    .containsExactlyInAnyOrderElementsOf(migration.from().rows(query + where));
        }
        assertThat(migration.to().value("SELECT DISTINCT DEFAULT(name) FROM people"))
                .isEqualTo("x, y");
        assertThat(lastRewrite()).contains("_bdr_rewrite_3");
    }

    private static void surviveKill(Migration migration, Proxy proxy) throws SQLException {
        migration
                .from()
                .execute(
                        "CREATE TABLE big (id INT PRIMARY KEY, a VARCHAR(100), KEY (a))",
                        "INSERT INTO big SELECT n, n FROM (" + Sites.numbers(3000) + ") numbers");
        migration.awaitCaughtUp();
        Login root = target.root();
        root.execute("""
            CREATE TRIGGER _bdr.gate BEFORE UPDATE ON _bdr.link FOR EACH ROW
            IF (@steps := IFNULL(@steps, 0) + (NEW.order_kind <> '')) > 100 THEN DO GET_LOCK('gate', 120), RELEASE_LOCK('gate'); END IF""");
        try (Connection gate = root.connect()) {
            Queries.execute(gate, "DO GET_LOCK('gate', 0)");
            alter(migration, "ALTER TABLE big MODIFY a SMALLINT");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !root.rows("SELECT 1 FROM information_schema.processlist WHERE state = 'User lock'")
                            .isEmpty());
            proxy.kill();
            assertThat(Integer.parseInt(root.value("SELECT COUNT(_bdr_rewrite_1) FROM shop.big")))
                    .isBetween(1, 2999);
            assertThat(root.value("SELECT order_text FROM _bdr.link").split("\n;\n"))
                    .hasSizeBetween(200, 205);
        }
        root.execute("DROP TRIGGER _bdr.gate");
        proxy.relaunch();
        migration.from().execute("UPDATE big SET a = a + 1");
        migration.awaitEqual();
        assertThat(root.rows("SELECT outcome FROM _bdr.stamp WHERE statement LIKE '%ALTER TABLE `shop`.`big`%'"))
                .containsExactly(List.of("ok"), List.of("ok"), List.of("ok"));
    }

    private static void waitForTheOperator(Migration migration) throws SQLException {
        migration.from().execute("CREATE TABLE cut (" + KEYED + ")", "INSERT INTO cut VALUES (1, 'abc'), (7, 'abcd')");
        try (Connection client = migration.to().connect()) {
            migration.from().execute("SET sql_mode = ''", "ALTER TABLE cut " + NARROW, "UPDATE cut SET a = UPPER(a)");
            assertThat(migration.awaitStopped("sessions of [root] are using shop"))
                    .contains("1846", "column-rewrite declines");
            assertThat(Queries.column(client, "SHOW COLUMNS FROM cut")).containsExactly("id", "a");
        }
        migration.awaitNoClient();
        migration.admin("ADMIN SET BDR ROLE SECONDARY");
        migration.admin("ADMIN RESUME BDR LINK old");
        migration.awaitStopped("this site is a secondary");
        migration.admin("ADMIN UNSET BDR ROLE");
        migration.admin("ADMIN RESUME BDR LINK old");
        migration.awaitStopped("in the row (id = 7), a would not fit VARCHAR(3)");
        target.root().execute("UPDATE shop.cut SET a = 'abc' WHERE a = 'abcd'");
        migration.admin("ADMIN RESUME BDR LINK old");
        migration.awaitEqual();
    }

    private static void decline(Migration migration) throws SQLException {
        for (Refusal refusal : REFUSALS) {
            migration.from().execute("CREATE TABLE t (" + refusal.columns() + ")");
            migration.from().execute(refusal.setUp().toArray(String[]::new));
            migration.awaitCaughtUp();
            List<List<String>> before = target.root().rows("SHOW CREATE TABLE shop.t");
            migration.awaitNoClient();
            migration
                    .from()
                    .execute(
                            "SET sql_mode = '', foreign_key_checks = 0",
                            "ALTER TABLE t " + refusal.alteration(),
                            "DROP TABLE t");
            migration.awaitStopped(refusal.reason());
            assertThat(target.root().rows("SHOW CREATE TABLE shop.t")).isEqualTo(before);
            migration.admin("ADMIN SKIP BDR LINK old");
        }
        migration.awaitEqual();
    }

    private static void alter(Migration migration, String statement) throws SQLException {
        migration.awaitNoClient();
        migration.from().execute(statement);
    }

    private static String lastRewrite() throws SQLException {
        return target.root()
                .value(
                        "SELECT statement FROM _bdr.stamp WHERE statement LIKE '%DROP COLUMN%' ORDER BY id DESC LIMIT 1");
    }
}
