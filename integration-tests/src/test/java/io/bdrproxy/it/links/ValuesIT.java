package io.bdrproxy.it.links;

import static io.bdrproxy.it.harness.Queries.execute;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.links.Samples.Sample;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Mapping;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.ReplaySettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows from the log reach another table byte for byte, by statements and by BINLOG. */
class ValuesIT {
    private static final long SEED = Long.getLong("bdr.seed", 4);
    private static final int ROWS = Integer.getInteger("bdr.rows", 40);

    static Stream<Arguments> paths() {
        return Needs.kinds().stream().flatMap(kind -> Stream.of(Arguments.of(kind, false), Arguments.of(kind, true)));
    }

    @ParameterizedTest(name = "{0}, replayed: {1}")
    @MethodSource("paths")
    void everyTypeArrives(ServerKind kind, boolean replayed) throws Exception {
        try (var copier = new Copier(kind)) {
            List<Sample> all = Samples.of(copier.pipe.server(), SEED);
            for (int from = 0; from < all.size(); from += 30) {
                List<Sample> samples = all.subList(from, Math.min(all.size(), from + 30));
                for (String key : List.of("PRIMARY KEY", "")) {
                    String table = "t" + from + key.length();
                    copier.create(
                            table,
                            "(id INT " + key + ", "
                                    + each(
                                            samples,
                                            i -> "c" + i + " " + samples.get(i).type()) + ")",
                            replayed);
                    int rows = key.isEmpty() ? ROWS / 2 : ROWS;
                    String values = IntStream.range(0, rows)
                            .mapToObj(row -> "(" + row + ", "
                                    + each(samples, i -> samples.get(i).value(row)) + ")")
                            .collect(joining(","));
                    copier.mirror(table, "INSERT INTO " + table + " VALUES " + values);
                    execute(copier.source, "CREATE TEMPORARY TABLE old" + table + " SELECT * FROM " + table);
                    copier.mirror(
                            table,
                            "UPDATE " + table + " t JOIN old" + table + " o ON o.id = (t.id + 1) % " + rows + " SET "
                                    + each(samples, i -> "t.c" + i + " = o.c" + i));
                    copier.mirror(table, "UPDATE " + table + " SET id = id + 100000");
                    copier.assertEqual("SELECT id, " + each(samples, i -> "CRC32(c" + i + ")") + " FROM " + table);
                    copier.mirror(table, "DELETE FROM " + table);
                }
            }
        }
    }

    /** In a table with a key they go as row events, and in one with no index they are found in one scan. */
    @EachKind
    void manyRowsTakeFewStatements(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            copier.writer.preferSpeed(true);
            String columns =
                    "u INT, name VARCHAR(9) COLLATE utf8mb4_general_ci, f DOUBLE, at TIMESTAMP(3) NULL ON UPDATE NOW(3))";
            String rows = IntStream.range(0, 50)
                    .mapToObj(n -> "(%1$d, %1$d, 'é%1$d', %1$d / 7, NULL)".formatted(n))
                    .collect(joining(","));
            copier.create(
                    "t", "(id INT AUTO_INCREMENT PRIMARY KEY, " + columns.replace("u INT", "u INT UNIQUE"), false);
            copier.mirror(
                    "t",
                    "INSERT INTO t VALUES " + rows,
                    "UPDATE t SET f = -f - 1",
                    "UPDATE t SET u = u + 1, id = id + 1 ORDER BY id DESC",
                    "DELETE FROM t WHERE id > 9");
            copier.assertEqual("SELECT * FROM t");
            assertThat(count(copier, "binlog"))
                    .as("the format, and one for each statement")
                    .isEqualTo(5);
            execute(copier.target, "INSERT INTO t (u) VALUES (-1)");
            assertThat(Long.valueOf(Queries.value(copier.target, "SELECT LAST_INSERT_ID()")))
                    .isGreaterThanOrEqualTo(50);
            long deletes = count(copier, "delete");

            copier.create("h", "(id INT, " + columns, false);
            copier.copy(
                    "INSERT INTO h VALUES " + rows,
                    "UPDATE h SET name = UPPER(name) WHERE id % 2 = 0",
                    "DELETE FROM h WHERE id < 20");
            copier.assertEqual("SELECT *, HEX(name) FROM h");
            assertThat(count(copier, "delete")).isEqualTo(deletes + 2);

            // Twins that the hash cannot tell apart come first in the scan, and must stay.
            copier.copy(
                    "INSERT INTO h SELECT id, u, name, -f, at FROM h",
                    "DELETE FROM h WHERE f < 0",
                    "INSERT INTO h SELECT * FROM h",
                    "DELETE FROM h ORDER BY id LIMIT 31");
            copier.assertEqual("SELECT *, HEX(name) FROM h");
            execute(copier.target, "DELETE FROM h WHERE id = 49");
            assertThatThrownBy(() -> copier.copy("DELETE FROM h"))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("\"id\": 49");
        }
    }

    private static long count(Copier copier, String command) throws SQLException {
        return Long.parseLong(copier.pipe
                .ask("SHOW SESSION STATUS LIKE 'Com_" + command + "'")
                .getFirst()
                .text(1));
    }

    @EachKind
    void rowEventsStopAtColumnsThatHaveMovedUnseen(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            copier.create("t", "(id INT PRIMARY KEY, a INT, b INT)", true);
            copier.copy("INSERT INTO t VALUES (1, 2, 3)");
            execute(copier.target, "ALTER TABLE t MODIFY a INT AFTER b");
            Table stale = copier.table("t");
            List<Row> rows = List.of(copier.log("INSERT INTO t VALUES (4, 5, 6)")
                    .getFirst()
                    .changes()
                    .getFirst()
                    .after());
            assertThatThrownBy(() -> copier.writer.insert(stale, rows))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("have changed");
        }
    }

    /** Under these a clash would pass in silence, replace the other row, or go to another schema. */
    @Thorough
    @EachKind
    void rowEventsAreNotUsedUnderSettingsMeantForReplicas(ServerKind kind) throws Exception {
        try (Database server = Database.start(
                        kind,
                        ServerOptions.DEFAULT.with(
                                "--slave-skip-errors=1062",
                                "--slave-exec-mode=IDEMPOTENT",
                                "--replicate-rewrite-db=a->b"));
                var copier = new Copier(
                        server, server, new Pipe(Copier.service(server.root()).getConnection()), "root")) {
            assertThat(ReplaySettings.of(copier.pipe).wrong()).hasSize(kind == ServerKind.MARIADB ? 3 : 1);
            copier.writer.preferSpeed(true);
            copier.create("fired", "(id INT PRIMARY KEY)", true);
            assertThatThrownBy(() -> copier.copy("INSERT INTO fired VALUES (1)"))
                    .hasMessageContaining("slave_skip_errors = 'OFF'");
            copier.create("t", "(id INT PRIMARY KEY, u INT UNIQUE)", false);
            execute(copier.target, "INSERT INTO t VALUES (99, 7)");
            String rows = IntStream.range(0, 50)
                    .mapToObj(n -> "(" + n + ", " + n + ")")
                    .collect(joining(","));
            assertThatThrownBy(() -> copier.copy("INSERT INTO t VALUES " + rows))
                    .hasMessageContaining("Duplicate entry '7'");
        }
    }

    private static String each(List<Sample> samples, IntFunction<String> text) {
        return IntStream.range(0, samples.size()).mapToObj(text).collect(joining(", "));
    }

    /** Each type is the first part of a key of two, and the whole of another. */
    @EachKind
    void everyTypeCanBeAKey(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            int count = 0;
            for (Sample sample : Samples.of(copier.pipe.server(), SEED)) {
                if (sample.keyed()
                        && !sample.type()
                                .matches(".*(TIME.*\\([1-5]|SMALLINT|MEDIUMINT|utf8mb3|utf32|ucs2|utf16le).*")) {
                    String table = "t" + count++;
                    copier.create(
                            table,
                            "(k " + sample.type().replace(" NULL", "") + " PRIMARY KEY, v INT) COMMENT "
                                    + Pipe.text(sample.type()),
                            false);
                    copier.mirror(
                            table,
                            "INSERT IGNORE INTO " + table + " VALUES "
                                    + sample.limits().stream()
                                            .map(value -> "(" + value + ", 0)")
                                            .collect(joining(",")),
                            "UPDATE " + table + " SET v = 1",
                            "DELETE FROM " + table);
                }
            }
        }
    }

    @ParameterizedTest(name = "{0}, replayed: {1}")
    @MethodSource("paths")
    void columnsThatTheServerFillsKeepTheSourcesValues(ServerKind kind, boolean replayed) throws Exception {
        try (var copier = new Copier(kind)) {
            String hidden = copier.pipe.server().mariaDb() ? "UNIQUE (t)" : "UNIQUE ((n * 2)), KEY ((n + 3))";
            copier.create(
                    "a `'\\é/.%s",
                    "(id INT AUTO_INCREMENT PRIMARY KEY, v INT AS (n + 1) VIRTUAL, n INT, s INT AS (n * 3) STORED, t TEXT,"
                            + " `i `` ?'É` INT INVISIBLE DEFAULT 5, changed TIMESTAMP(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6), KEY (v), "
                            + hidden + ")",
                    replayed);
            String table = "`a ``'\\é/.%s`";
            copier.mirror(
                    "a `'\\é/.%s",
                    "INSERT INTO " + table
                            + " (id, n, t, `i `` ?'É`) VALUES (0, 1, 'a', 6), (NULL, 2, 'b', 7), (NULL, 3, 'c', 8)",
                    "UPDATE " + table + " SET n = n + 10",
                    "UPDATE " + table + " SET t = CONCAT(t, 'x'), changed = changed",
                    "UPDATE " + table + " SET id = 9, n = 50, changed = changed WHERE id = 1",
                    "DELETE FROM " + table + " WHERE id = 2");
            copier.assertEqual("SELECT *, `i `` ?'É` FROM " + table);
            copier.assertEqual("SELECT v FROM " + table + " FORCE INDEX (v)");
            assertThat(Queries.failure(copier.target, "INSERT INTO " + table + " (n, t) VALUES (50, 'bx')")
                            .getErrorCode())
                    .isEqualTo(replayed ? 1644 : 1062);

            for (String key : List.of(
                    "", "UNIQUE (n),", copier.pipe.server().mariaDb() ? "PRIMARY KEY (n)," : "PRIMARY KEY (k),")) {
                String name = "g" + key.length();
                copier.create(
                        name,
                        "(n INT NOT NULL, k INT AS (n + 1) STORED, v INT, w INT AS (v * 2) VIRTUAL, " + key
                                + " KEY (w))",
                        replayed);
                copier.mirror(
                        name,
                        "INSERT INTO " + name + " (n, v) VALUES (1, 1), (5, 5)",
                        "UPDATE " + name + " SET v = v + 1",
                        "UPDATE " + name + " SET n = n + 1");
                copier.assertEqual("SELECT w FROM " + name + " FORCE INDEX (w)");
                copier.assertEqual("SELECT * FROM " + name);
                copier.mirror(name, "DELETE FROM " + name + " WHERE n = 2");
                assertThat(Queries.rows(copier.target, "CHECK TABLE " + name).getFirst())
                        .endsWith("OK");
            }
        }
    }

    @ParameterizedTest(name = "{0}, replayed: {1}")
    @MethodSource("paths")
    void withoutAKeyExactlyTheRightRowChanges(ServerKind kind, boolean replayed) throws Exception {
        try (var copier = new Copier(kind)) {
            copier.create("t", "(a VARCHAR(9) COLLATE utf8mb4_general_ci, f FLOAT, KEY (a))", replayed);
            copier.mirror(
                    "t",
                    "INSERT INTO t VALUES ('a', 0), ('A', 0), ('a ', 0), ('á', 0), ('b', 1), ('b', 1), ('c', 0), ('c', -1e-60)",
                    "UPDATE t SET f = 2 WHERE HEX(a) = '41'",
                    "DELETE FROM t WHERE HEX(a) = '6120'",
                    "UPDATE t SET f = 3 WHERE a = 'b' LIMIT 1",
                    "DELETE FROM t WHERE a = 'c' AND ATAN2(f, -1) < 0");
            copier.assertEqual("SELECT HEX(a), f, ATAN2(f, -1) FROM t");

            execute(copier.source, "SET sql_log_bin = 0", "INSERT INTO t VALUES ('B', 1)", "SET sql_log_bin = 1");
            assertThatThrownBy(() -> copier.copy("DELETE FROM t WHERE HEX(a) = '42'"))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("{\"a\": \"B\", \"f\": 1}");
        }
    }

    @ParameterizedTest(name = "replayed: {0}")
    @org.junit.jupiter.params.provider.ValueSource(booleans = {false, true})
    void jsonKeepsItsTypesAndSurvivesChangesInPlace(boolean replayed) throws Exception {
        try (var copier = new Copier(ServerKind.MYSQL)) {
            copier.create("t", "(id INT PRIMARY KEY, j JSON)", replayed);
            execute(
                    copier.source,
                    "CREATE TEMPORARY TABLE o (a TIMESTAMP(3), b BIT(9), c TINYBLOB, d BLOB, e MEDIUMBLOB, f LONGBLOB, g BINARY(3), h YEAR, i BIT(64))",
                    "INSERT INTO o VALUES ('2020-01-02 03:04:05.6', 5, x'FF', x'00', x'27', '', 'a', 2020, ~0), (0, 0, '', '', '', x'5C', '', 0, 0)",
                    "SET @n = 0");
            copier.mirror(
                    "t",
                    "INSERT INTO t SELECT @n := @n + 1, JSON_ARRAY(a, b, c, d, e, f, g, h, i, 'a long string', 1.50, JSON_OBJECT('a', 'bbbbb', 'c', 1)) FROM o",
                    "UPDATE t SET j = JSON_SET(j, '$[9]', 'short', '$[11].a', 7)",
                    "UPDATE t SET j = JSON_REMOVE(j, '$[11].a', '$[7]')",
                    "UPDATE t SET j = CAST(1.5 AS JSON)");
            // The text stays, and only the type changes.
            copier.mirror("t", "UPDATE t SET j = CAST(2.5e0 AS JSON)");
            copier.assertEqual("SELECT j, JSON_TYPE(j) FROM t");

            copier.mirror("t", "UPDATE t SET j = JSON_ARRAY(REPEAT('a', 99), 1)");
            Decoded partial = copier.log(
                            "SET binlog_row_value_options = PARTIAL_JSON", "UPDATE t SET j = JSON_SET(j, '$[1]', 2)")
                    .getFirst();
            assertThat(partial.changes()).hasSize(2);
            assertThatThrownBy(partial::requireWhole).hasMessageContaining("binlog_row_value_options");
        }
    }

    @ParameterizedTest(name = "{0}, replayed: {1}")
    @MethodSource("paths")
    void foreignKeysCascadeAndCanBeLeftUnchecked(ServerKind kind, boolean replayed) throws Exception {
        try (var copier = new Copier(kind)) {
            copier.create("é p", "(id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES `é p` (id))", replayed);
            copier.create(
                    "c",
                    "(id INT PRIMARY KEY, v INT, FOREIGN KEY (id) REFERENCES `é p` (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                    replayed);
            Table parent = copier.table("é p");
            Table child = copier.table("c");
            assertThat(parent.children()).containsExactlyInAnyOrder(parent.name(), child.name());
            assertThat(child.parents()).containsExactly(parent.name());
            assertThat(List.of(parent.cascades(), parent.hasIntegerId(), child.isCascadedInto()))
                    .containsOnly(true);
            assertThat(List.of(child.cascades(), child.hasIntegerId(), parent.isCascadedInto()))
                    .containsOnly(false);

            copier.copy(
                    "INSERT INTO `é p` VALUES (1, NULL), (2, 1), (3, 2)",
                    "SET foreign_key_checks = 0",
                    "INSERT INTO c VALUES (1, 0), (7, 0)",
                    "SET foreign_key_checks = 1");
            Change changed = copier.copy("UPDATE c SET v = 1 WHERE id = 1").getFirst();
            assertThat(child.sameTies(changed.before(), changed.after())).isTrue();
            // MySQL 9.6 logs the child's rows too; here the target's own cascade is wanted.
            List<Row> deleted = copier.log("DELETE FROM `é p` ORDER BY id DESC").stream()
                    .filter(decoded -> decoded.layout().indexOf("up") >= 0)
                    .flatMap(decoded -> decoded.changes().stream().map(Change::before))
                    .toList();
            copier.writer.delete(parent, deleted);
            copier.pipe.add("COMMIT");
            copier.pipe.flush();
            copier.assertEqual("SELECT * FROM c");

            execute(copier.source, "SET sql_log_bin = 0", "INSERT INTO `é p` VALUES (8, NULL)", "SET sql_log_bin = 1");
            assertThatThrownBy(() -> copier.copy("INSERT INTO c VALUES (8, 0)"))
                    .hasMessageContaining("foreign key constraint fails");
        }
    }

    @EachKind
    void aMinimalImageGivesItsKeyAndStops(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            copier.create("t", "(v INT, id INT PRIMARY KEY, w INT)", false);
            Row whole = copier.copy("INSERT INTO t VALUES (1, 2, 3)").getFirst().after();
            Decoded minimal = copier.log("SET binlog_row_image = MINIMAL", "UPDATE t SET v = 5")
                    .getFirst();
            assertThatThrownBy(minimal::requireWhole).hasMessageContaining("binlog_row_image");
            Table table = copier.table("t");
            Change key = Mapping.ofKey(minimal.layout(), table)
                    .orElseThrow()
                    .map(minimal.changes().getFirst());
            assertThat(Set.copyOf(copier.keys.of(table, List.of(whole, key.before(), key.after()))))
                    .hasSize(1);
        }
    }
}
