package io.bdrproxy.policy.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FootprintTest {
    private static final Dialect MARIADB = new Dialect.Fixed(new ServerVersion(true, 101119), "", CharacterSet.UTF8MB4);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | ALTER TABLE t DROP a, MODIFY b BIGINT, ADD UNIQUE (c)
            true  | ALTER TABLE t ADD c INT NOT NULL UNIQUE
            true  | ALTER TABLE t ADD c INT DEFAULT (a + 1)
            true  | ALTER TABLE t RENAME TO u
            true  | RENAME TABLE a TO b, other.c TO other.d
            true  | CREATE OR REPLACE TABLE t (id INT)
            true  | DROP TRIGGER pt_osc_shop_t_ins
            false | ALTER TABLE t DROP a, ADD c CHAR(36) DEFAULT (UUID())
            false | ALTER TABLE t ADD c CHAR(36) DEFAULT (UUID()) UNIQUE
            false | ALTER TABLE t ADD c SERIAL
            false | ALTER TABLE t DROP a, ENGINE=MyISAM
            false | ALTER TABLE t MODIFY a INT, ENGINE=MyISAM
            false | ALTER TABLE t CHANGE a b DOUBLE AS (RAND()) VIRTUAL
            false | ALTER TABLE t DROP a, ADD SYSTEM VERSIONING
            false | ALTER TABLE t CONVERT TABLE u TO PARTITION p VALUES LESS THAN (9)
            false | ALTER IGNORE TABLE t ADD UNIQUE (a)
            false | ALTER TABLE t RENAME TO other.t
            false | ALTER TABLE t RENAME TO u, RENAME TO other.t
            false | RENAME TABLE a TO b, c TO other.c
            false | DROP TABLE t, mysql.t
            true  | CREATE OR REPLACE TABLE t SELECT 1
            false | CREATE TABLE t ENGINE=MyISAM SELECT 1
            false | CREATE OR REPLACE TABLE t (id INT) ENGINE=Aria
            false | ALTER DATABASE shop READ ONLY = 1
            false | DROP TRIGGER _bdr_fence_0_insert
            false | CREATE TRIGGER pt_osc_shop_t_ins AFTER INSERT ON t FOR EACH ROW DO 0
            """)
    void onlyWhatEndsAlikeEverywhereCanBeCoordinated(boolean possible, String sql) {
        Verdict verdict = new Offline("shop").classify(Sql.of(sql, MARIADB));

        assertThat(verdict.ddlClass()).isEqualTo(DdlClass.NON_REPLICABLE);
        assertThat(verdict.canBeCoordinated()).isEqualTo(possible);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE a.t ADD FOREIGN KEY (x) REFERENCES p (id), ADD y INT REFERENCES b.q (id) | [a.t, a.p, b.q]
            ALTER TABLE t EXCHANGE PARTITION p WITH TABLE u                                      | [shop.t, shop.u]
            CREATE TRIGGER a.g BEFORE INSERT ON t FOR EACH ROW DO 0                              | [a.t]
            CREATE UNIQUE INDEX i ON t (a)                                                       | [shop.t]
            ALTER DATABASE CHARACTER SET latin1                                                  | []
            """)
    void itNamesTheTablesToHold(String sql, String tables) {
        assertThat(new Footprint(Sql.of(sql, MARIADB), "shop").tables()).hasToString(tables);
    }
}
