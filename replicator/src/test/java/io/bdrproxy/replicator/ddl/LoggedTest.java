package io.bdrproxy.replicator.ddl;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.ddl.Logged.Kind;
import io.bdrproxy.replicator.ddl.Logged.Reach;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoggedTest {
    private static final Dialect MARIADB = new Dialect.Fixed(new ServerVersion(true, 101119), "", CharacterSet.UTF8MB4);
    private static final TableFilter FILTER = TableFilter.of(List.of("shop", "crm"), List.of("shop.tmp_*"));

    private static Logged logged(String sql) {
        return Logged.of(Sql.of(sql, MARIADB), "shop");
    }

    @Test
    void reachesWhatItChanges() {
        Map<Reach, List<String>> cases = Map.of(
                Reach.NONE,
                        List.of(
                                "ALTER TABLE tmp_a FROBNICATE ((",
                                "CREATE TABLE other.t LIKE t",
                                "DROP DATABASE other",
                                "CREATE INDEX i ON tmp_a (a)",
                                "CREATE TRIGGER g BEFORE INSERT ON tmp_a FOR EACH ROW DO 1",
                                "RENAME TABLE tmp_a TO tmp_b",
                                "ALTER TABLE tmp_a RENAME COLUMN a TO b",
                                "INSERT INTO tmp_a SELECT * FROM t",
                                "UPDATE DATABASECHANGELOGLOCK SET LOCKED = 1",
                                "GRANT ALL ON shop.* TO a",
                                "ALTER TABLE mysql.user FROBNICATE"),
                Reach.SOME,
                        List.of(
                                "DROP TABLE tmp_a, t",
                                "RENAME TABLE t TO tmp_old, tmp_new TO t",
                                "ALTER TABLE tmp_a ADD b INT, RENAME t",
                                "ALTER TABLE tmp_a EXCHANGE PARTITION p WITH TABLE t",
                                "DROP DATABASE shop",
                                "RENAME TABLE mysql.t TO t"),
                Reach.ALL,
                        List.of(
                                "CREATE DATABASE shop",
                                "DROP DATABASE crm",
                                "DROP TRIGGER g",
                                "CREATE WIDGET w",
                                "SELECT f()",
                                "DELETE FROM tmp_a USING tmp_a, t",
                                "DELETE t FROM tmp_a, t",
                                "UPDATE tmp_a a JOIN t SET t.a = 1",
                                "SET STATEMENT lock_wait_timeout = 1 FOR ALTER TABLE t ADD a INT"));
        cases.forEach((reach, statements) -> statements.forEach(
                sql -> assertThat(logged(sql).reach(FILTER)).as(sql).isEqualTo(reach)));
    }

    @Test
    void hasASubjectOnlyIfItIsDdl() {
        assertThat(logged("SET STATEMENT a = 1 FOR CREATE INDEX i ON `Orders` (a)")
                        .subject())
                .isEqualTo("TABLE shop.orders");
        assertThat(logged("CREATE WIDGET w").kind()).isEqualTo(Kind.DDL);
        for (String sql : List.of("CALL p()", "EXECUTE s", "BEGIN NOT ATOMIC DROP TABLE t; END", "DELETE FROM t")) {
            assertThat(logged(sql).subject()).as(sql).isEmpty();
            assertThat(logged(sql).kind()).as(sql).isEqualTo(Kind.WRITE);
        }
    }

    @Test
    void statementsThatMeanDifferentThingsHaveDifferentDigests() {
        assertThat(Stream.of(
                                "ALTER TABLE t COMMENT 'a'",
                                "ALTER TABLE t COMMENT 'A'",
                                "ALTER TABLE crm.t COMMENT 'a'",
                                "ALTER TABLE t ADD a INT DEFAULT NULL",
                                "ALTER TABLE t ADD a INT DEFAULT 'null'",
                                "ALTER TABLE t DROP a, DROP b",
                                "ALTER TABLE t DROP ab",
                                "CREATE INDEX i ON t (a)",
                                "CREATE UNIQUE INDEX i ON t (a)",
                                "RENAME TABLE t TO crm.t",
                                "RENAME TABLE crm.t TO t",
                                "DROP TABLE t",
                                "DROP VIEW t",
                                "TRUNCATE t",
                                "CREATE TABLE t LIKE a",
                                "CREATE TABLE t LIKE crm.a",
                                "CREATE VIEW v AS SELECT 1",
                                "CREATE SQL SECURITY INVOKER VIEW v AS SELECT 1")
                        .map(sql -> logged(sql).digest()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aSummaryIsOneShortLineWithNoPassword() {
        assertThat(logged("/* why */ ALTER TABLE t -- now\n  COMMENT 'a\nb'").summary())
                .isEqualTo("ALTER TABLE t COMMENT 'a b'");
        assertThat(logged("INSERT INTO t VALUES ('" + "é".repeat(1 << 20) + "')")
                        .summary())
                .hasSize(300)
                .endsWith("é...");
        assertThat(logged("CREATE USER a IDENTIFIED BY 'secret'").summary()).isEqualTo("CREATE USER");
    }

    @Test
    void knowsWhichDdlLeavesOtherRowsWhenEachSiteRunsItByHand() {
        for (String sql : List.of(
                "TRUNCATE t",
                "DROP DATABASE d",
                "RENAME TABLE t TO u, v TO t",
                "ALTER TABLE t DROP PARTITION p",
                "ALTER TABLE t EXCHANGE PARTITION p WITH TABLE u",
                "ALTER TABLE t DROP a, ADD a INT",
                "ALTER TABLE t DROP FOREIGN KEY k",
                "ALTER IGNORE TABLE t ADD UNIQUE (a)",
                "CREATE OR REPLACE TABLE t (a INT)")) {
            assertThat(logged(sql).orderSensitive()).as(sql).isNotEmpty();
        }
        for (String sql : List.of(
                "DROP INDEX i ON t",
                "DROP VIEW v",
                "CREATE TABLE t (a INT)",
                "ALTER TABLE t MODIFY a BIGINT, DROP KEY k, ALTER b DROP DEFAULT")) {
            assertThat(logged(sql).orderSensitive()).as(sql).isEmpty();
        }
        for (String column : List.of("INT AUTO_INCREMENT KEY", "DATETIME DEFAULT NOW()", "TEXT DEFAULT (UUID())")) {
            assertThat(logged("ALTER TABLE t ADD a INT, ADD b " + column).filledAfresh())
                    .as(column)
                    .isPresent();
        }
        for (String column :
                List.of("INT DEFAULT 1", "INT DEFAULT NULL", "DATETIME NULL ON UPDATE NOW()", "INT AS (a + 1)")) {
            assertThat(logged("ALTER TABLE t ADD b " + column).filledAfresh())
                    .as(column)
                    .isEmpty();
        }
    }

    @Test
    void anyDamagedStatementIsRead() {
        var random = new Random(4);
        List<String> words = List.of(
                ("CREATE ALTER DROP RENAME INSERT UPDATE DELETE TABLE INDEX TRIGGER DATABASE VIEW ADD COLUMN ON TO"
                                + " FROM LIKE SET STATEMENT FOR DEFINER DEFAULT INT t a . , ( ) ; ' ` @ = /*! */")
                        .split(" ", -1));
        for (int round = 0; round < 20_000; round++) {
            String sql = random.ints(random.nextInt(8), 0, words.size())
                    .mapToObj(words::get)
                    .collect(joining(" "));
            for (String text : List.of(sql, "ALTER TABLE t ADD a " + sql)) {
                Logged logged = logged(text);
                assertThat(logged.digest()).hasSize(24);
                assertThat(logged.subject().isEmpty()).as(text).isEqualTo(logged.kind() != Kind.DDL);
                assertThat(logged.summary()).hasSizeLessThanOrEqualTo(300);
                assertThat(logged.kind() == Kind.PASSED)
                        .as(text)
                        .isEqualTo(logged.reach(TableFilter.ALL) == Reach.NONE);
            }
        }
    }
}
