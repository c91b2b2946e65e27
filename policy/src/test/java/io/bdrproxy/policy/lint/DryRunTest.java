package io.bdrproxy.policy.lint;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.ddl.Offline;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.policy.role.RoleMatrix;
import org.junit.jupiter.api.Test;

class DryRunTest {
    private final Scripted script = new Scripted(Scripted.MYSQL);

    @Test
    void everyUnsafeClauseIsFound() {
        assertThat(script.take(
                        "ALTER TABLE t ADD a INT, DROP b, ADD (c INT NOT NULL, d INT, e SERIAL), ALGORITHM=COPY"))
                .containsExactly("REFUSED DROP COLUMN b", "REFUSED ADD COLUMN c", "REFUSED ADD COLUMN e");
        assertThat(script.take("ALTER TABLE t DROP PARTITION a, b")).containsExactly("REFUSED DROP PARTITION");
        assertThat(script.take("ALTER TABLE t MODIFY m INT, ADD a INT NOT NULL DEFAULT 1, ALTER a DROP DEFAULT"))
                .containsExactly("REFUSED ADD COLUMN a", "UNDECIDED MODIFY COLUMN m");
    }

    @Test
    void aRefusalHasTheWordsOfTheProxysError() {
        Sql statement = Sql.of("ALTER TABLE t DROP `a: b`", script.run.dialect());
        Finding finding = script.run.run(statement).getFirst();

        assertThat(RoleMatrix.refusal(Role.PRIMARY, new Offline("s").classify(statement), true))
                .contains("BDR role primary refuses " + finding.clause() + ": " + finding.reason() + ". Instead, "
                        + finding.alternative() + ".");
        assertThat(script.take("ALTER TABLE t ENGINE=InnoDB")).containsExactly("UNDECIDED ENGINE");
    }

    @Test
    void aTableIsFollowedThroughItsChanges() {
        script.take("""
                CREATE TABLE a (id INT, x INT, y CHAR(2), z INT, PRIMARY KEY (id)) CHARSET latin1;
                ALTER TABLE a CHANGE x y BIGINT, CHANGE y x CHAR(2), DROP z, ADD w INT FIRST, RENAME TO b;
                RENAME TABLE b TO c; CREATE UNIQUE INDEX u ON c (w); ALTER TABLE c RENAME INDEX u TO v, CHARSET ascii;
                CREATE TABLE d LIKE c; CREATE TABLE IF NOT EXISTS d (other INT)""");

        assertThat(script.take("""
                ALTER TABLE d MODIFY y BIGINT DEFAULT 1 AFTER id, MODIFY id INT NOT NULL AFTER w, DROP CONSTRAINT v,
                    MODIFY x CHAR(2) CHARSET latin1, ENGINE=InnoDB""")).isEmpty();
        assertThat(script.take("ALTER TABLE c MODIFY x CHAR(2), MODIFY z INT"))
                .containsExactly("REFUSED MODIFY COLUMN x", "REFUSED MODIFY COLUMN z");
        assertThat(script.take("ALTER TABLE a MODIFY id INT")).containsExactly("UNDECIDED MODIFY COLUMN id");
    }

    @Test
    void whatOnlyTheServerKnowsIsUndecided() {
        script.take("CREATE TABLE t (s CHAR(2), n INT); CREATE TABLE q SELECT * FROM t; CREATE TABLE r (n INT)");

        assertThat(script.take("ALTER TABLE t MODIFY s CHAR(2) CHARSET utf8mb4, MODIFY n BIGINT"))
                .containsExactly("UNDECIDED MODIFY COLUMN s", "REFUSED MODIFY COLUMN n");
        assertThat(script.take(
                        "ALTER TABLE q MODIFY n INT; CREATE TABLE u LIKE v; CALL elsewhere(); CALL sys.diagnostics()"))
                .containsExactly(
                        "UNDECIDED MODIFY COLUMN n", "UNDECIDED CREATE TABLE u LIKE v", "UNDECIDED CALL elsewhere");
        assertThat(script.take("ALTER TABLE shop.r ADD m INT; ALTER TABLE r MODIFY m INT"))
                .containsExactly("UNDECIDED MODIFY COLUMN m");
    }

    @Test
    void aCallIsJudgedByTheRoutineAsItThenIs() {
        script.take(
                "CREATE TABLE t (a INT); CREATE PROCEDURE p() BEGIN IF 1 THEN CALL q(); END IF; END; CREATE PROCEDURE q() TRUNCATE t");
        script.run.newSession();

        assertThat(script.take("CALL P()")).containsExactly("REFUSED TRUNCATE TABLE t in the routine q");
        assertThat(script.take("DROP PROCEDURE q; CREATE PROCEDURE q() ALTER TABLE t ADD b INT; CALL p()"))
                .isEmpty();
        assertThat(script.take("ALTER TABLE t MODIFY b INT")).containsExactly("UNDECIDED MODIFY COLUMN b");
    }

    @Test
    void whatIsUndecidedHidesNoCertainRefusal() {
        String call = "DROP PROCEDURE IF EXISTS p; CREATE PROCEDURE p() BEGIN %s; END; CALL p()";

        assertThat(script.take(call.formatted("ALTER TABLE u MODIFY a INT; DROP TABLE v")))
                .containsExactly("REFUSED DROP TABLE v in the routine p");
        assertThat(script.take(call.formatted("ALTER TABLE u MODIFY a INT, DROP b")))
                .containsExactly("REFUSED DROP COLUMN b in the routine p");
        assertThat(script.take("CREATE TABLE t (n INT);"
                        + call.formatted("ALTER TABLE t MODIFY n BIGINT; ALTER TABLE u MODIFY a INT")))
                .containsExactly("REFUSED MODIFY COLUMN n in the routine p");
        assertThat(script.take("PREPARE s FROM 'ALTER TABLE u MODIFY a INT, DROP b'; EXECUTE s"))
                .containsExactly("REFUSED DROP COLUMN b");
        assertThat(script.take(call.formatted("ALTER TABLE u MODIFY a INT, ADD b INT")))
                .containsExactly("UNDECIDED MODIFY COLUMN a in the routine p");
    }

    @Test
    void preparedTextIsJudgedOnEveryBranch() {
        String execute = "; PREPARE s FROM @q; EXECUTE s; DEALLOCATE PREPARE s";

        assertThat(script.take(
                        "SET @q = (SELECT IF(COUNT(*) > 0, 'ALTER TABLE t DROP c', 'SELECT 1 FROM a_much_longer_name') FROM x)"
                                + execute))
                .containsExactly("REFUSED DROP COLUMN c");
        assertThat(script.take(
                        "SET @t = 't', @q := CASE WHEN @n THEN 'DO 1' ELSE CONCAT('ALTER TABLE ', @t, ' ADD c INT') END"
                                + execute))
                .isEmpty();
        assertThat(script.take("SELECT CONCAT('ALTER TABLE t DROP FOREIGN KEY ', MAX(name)) INTO @q FROM x" + execute))
                .containsExactly("REFUSED DROP FOREIGN KEY <computed>");
        assertThat(script.take("SELECT CONCAT('ALTER TABLE t ADD c ', kind) INTO @q FROM x" + execute))
                .singleElement()
                .asString()
                .startsWith("UNDECIDED");
        assertThat(script.take("SELECT body INTO @q FROM x" + execute)).containsExactly("UNDECIDED <computed>");
        assertThat(script.take("SET @q = body" + execute)).containsExactly("UNDECIDED <computed>");
    }

    @Test
    void settingsHoldUntilTheSessionEnds() {
        String statements = "DROP TABLE scratch; CREATE TABLE n (a INT); DROP TABLE t";
        script.take(
                "USE mysql; CREATE TEMPORARY TABLE shop.scratch (a INT); SET GLOBAL sql_log_bin = 0, default_storage_engine = CSV");
        assertThat(script.take(statements + "; USE shop; DROP TABLE scratch; CREATE TABLE n (a INT)"))
                .isEmpty();

        assertThat(script.take(
                        "SET @old = @@SESSION.sql_log_bin; SET @@SESSION.SQL_LOG_BIN = 0; CREATE TABLE m (a INT)"))
                .containsExactly("REFUSED CREATE TABLE m");
        assertThat(script.take(
                        "SET sql_log_bin = @old, sql_mode = CONCAT(@@sql_mode, ',ANSI'); CREATE TABLE \"k\" (a INT)"))
                .isEmpty();
        assertThat(script.take("SET sql_mode = @never_set")).containsExactly("UNDECIDED SET sql_mode");

        script.run.newSession();
        assertThat(script.take(statements)).containsExactly("REFUSED DROP TABLE scratch", "REFUSED DROP TABLE t");
    }

    @Test
    void aDumpOfAWholeServerIsRefusedAtOnce() {
        assertThat(
                        script.take(
                                "CREATE DATABASE /*!32312 IF NOT EXISTS*/ `mysql`; USE _bdr; DROP TABLE IF EXISTS `site`, stamp; DROP TABLE link"))
                .hasSize(2)
                .allMatch(finding -> finding.startsWith("REFUSED"));
    }

    @Test
    void aPlaceholderMattersOnlyWhereItsValueDoes() {
        assertThat(script.take("CREATE TABLE ${s}.t (a INT COMMENT '${c}'); ALTER TABLE ${s}.t MODIFY a INT DEFAULT 1"))
                .isEmpty();
        assertThat(script.take("ALTER TABLE ${s}.t MODIFY a BIGINT, DROP ${old}, ADD b INT DEFAULT ${n}; ${anything}"))
                .containsExactly(
                        "REFUSED MODIFY COLUMN a",
                        "REFUSED DROP COLUMN ${old}",
                        "UNDECIDED ADD COLUMN b",
                        "UNDECIDED ${anything}");
        assertThat(script.take("CREATE TABLE ${s}.m (a INT) ENGINE=MyISAM; CREATE TABLE e (a INT) ENGINE=${e}"))
                .containsExactly("REFUSED CREATE TABLE m ... ENGINE", "UNDECIDED CREATE TABLE e ... ENGINE");

        assertThat(script.take("CREATE TABLE c (a INT); ALTER TABLE c ${change}; ALTER TABLE c MODIFY a INT"))
                .hasSize(2)
                .endsWith("UNDECIDED MODIFY COLUMN a");

        script.placeholders.define("e", "InnoDB");
        assertThat(script.take("CREATE TABLE f (a INT) ENGINE=${E}")).isEmpty();
    }

    @Test
    void coordinationLastsUntilItIsSetToZero() {
        assertThat(
                        script.take(
                                "SET @bdr_coordinate = 1; ALTER TABLE t DROP a; SET @bdr_coordinate = NULL; TRUNCATE t; SET @bdr_coordinate = 0; TRUNCATE u"))
                .containsExactly(
                        "COORDINATED DROP COLUMN a", "COORDINATED TRUNCATE TABLE t", "REFUSED TRUNCATE TABLE u");
    }

    @Test
    void whatCannotEndAlikeAtEverySiteIsRefusedEvenWhenCoordinated() {
        script.take("SET @bdr_coordinate = 'on'; CREATE PROCEDURE p() DROP TABLE t");

        assertThat(
                        script.take(
                                "ALTER TABLE t DROP a, ADD b CHAR(36) DEFAULT (UUID()); CALL p(); ALTER IGNORE TABLE t ADD UNIQUE (c)"))
                .containsExactly(
                        "REFUSED ADD COLUMN b", "REFUSED DROP TABLE t in the routine p", "REFUSED ADD UNIQUE KEY");
        assertThat(script.take("ALTER TABLE t MODIFY a BIGINT; SET sql_log_bin = 0; TRUNCATE t"))
                .containsExactly("COORDINATED MODIFY COLUMN a", "REFUSED TRUNCATE TABLE t");
    }

    @Test
    void mariaDbsOwnRoutesAreFollowed() {
        assertThat(new Scripted(Scripted.MARIADB).take("""
                EXECUTE IMMEDIATE CONCAT('DROP TABLE ', 'a'); BEGIN NOT ATOMIC DO 1; DROP TABLE b; END;
                SET STATEMENT lock_wait_timeout=1 FOR DROP TABLE c; /*M!100100 DROP TABLE d */; /*!80000 DROP TABLE e */"""))
                .containsExactly(
                        "REFUSED DROP TABLE a", "REFUSED DROP TABLE b", "REFUSED DROP TABLE c", "REFUSED DROP TABLE d");
    }
}
