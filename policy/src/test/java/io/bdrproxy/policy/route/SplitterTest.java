package io.bdrproxy.policy.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitterTest {
    private static final Dialect MARIADB = new Dialect.Fixed(new ServerVersion(true, 101119), "", CharacterSet.UTF8MB4);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "SELECT ';', `;` /* ; */",
                "BEGIN",
                "BEGIN WORK",
                "CREATE TABLE begin (end INT)",
                "ALTER PROCEDURE p COMMENT 'begin'",
                "ALTER EVENT e DISABLE",
                "CREATE FUNCTION f(a INT) RETURNS SET('x') CHARACTER SET ascii RETURN IF(a, 'x', CASE a WHEN 1 THEN '' END)",
                "CREATE PROCEDURE p() SET @a = IF(1, 2, 3)",
                "CREATE PROCEDURE p() DROP TABLE IF EXISTS t",
                "CREATE PROCEDURE p() TRUNCATE begin",
                "CREATE PROCEDURE p() SHOW GRANTS FOR CURRENT_USER",
                "CREATE PROCEDURE p() BEGIN END",
                "CREATE DEFINER=root@10.0.0.1 PROCEDURE p(begin INT) COMMENT 'x' a: BEGIN SELECT begin, end FROM t; END a",
                "CREATE DEFINER=CURRENT_USER() FUNCTION f() RETURNS INT BEGIN DO 1; RETURN CASE WHEN 1 THEN 2 END; END",
                "CREATE PROCEDURE p() BEGIN DECLARE EXIT HANDLER FOR NOT FOUND, SQLSTATE VALUE '1' BEGIN DO 1; END; DO 2; END",
                "CREATE PROCEDURE p() BEGIN DECLARE c CURSOR FOR SELECT 1 FOR UPDATE; l: LOOP LEAVE l; END LOOP l; END",
                "CREATE PROCEDURE p() IF CASE WHEN end THEN 1 END THEN DO 1; ELSEIF 2 THEN BEGIN END; ELSE DO 3; END IF",
                "CREATE PROCEDURE p() REPEAT DO REPEAT('a', 2); UNTIL CASE WHEN 1 THEN 1 END END REPEAT",
                "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW FOLLOWS h CASE NEW.end WHEN 1 THEN DO 1; END CASE",
                "/*!50003 CREATE*/ /*!50017 DEFINER=`a`@`b`*/ /*!50003 TRIGGER g AFTER INSERT ON t FOR EACH ROW BEGIN DO 1; END */",
                "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN WHILE 0 DO DO 1; END WHILE; END",
                "SET STATEMENT a=1 FOR BEGIN NOT ATOMIC FOR i IN 1..2 DO DO 1; END FOR; END",
                "ADMIN EXPLAIN BDR CREATE PROCEDURE p() BEGIN DO 1; END"
            })
    void theFirstStatementEndsAtItsOwnSemicolon(String first) {
        assertThat(Splitter.firstEnd(Sql.of(first + "; BEGIN; SELECT 1; END", MARIADB)))
                .isEqualTo(first.length());
        assertThat(Splitter.firstEnd(Sql.of(first, MARIADB))).isEqualTo(first.length());
    }

    @Test
    void depthCostsNoStack() {
        String nested = "BEGIN NOT ATOMIC " + "BEGIN ".repeat(100_000) + "END; ".repeat(100_000) + "END";
        assertThat(Splitter.firstEnd(Sql.of(nested + "; DO 1", MARIADB))).isEqualTo(nested.length());
    }
}
