package io.bdrproxy.policy.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.role.Role;
import io.bdrproxy.policy.role.RoleMatrix;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClassifierTest {
    private static final int MEGABYTE = 1 << 20;

    private final Site site = new Site(Site.MYSQL);

    private DdlClass classOf(String sql) {
        return site.classify(sql).ddlClass();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER USER \"é\" IDENTIFIED BY 'a\\'b'",
                "ALTER USER USER() IDENTIFIED BY \"é\"",
                "SET PASSWORD = 'é\\\\'",
                "CREATE OR REPLACE USER \"a\"",
                "RENAME USER \"a\" TO \"b\"",
                "DROP ROLE \"a\"",
                "GRANT \"a\" TO \"b\"",
                "/*!40000 ALTER TABLE shop.customers DISABLE KEYS */",
                "CREATE TEMPORARY TABLE t (id INT)"
            })
    void asksNothingAboutAStatementThatIsUnmanagedAnywhere(String sql) {
        assertThat(classOf(sql)).isEqualTo(DdlClass.UNMANAGED);
        assertThat(site.questions).isEmpty();
    }

    @Test
    void asksTheCatalogueOnlyWhenTheAnswerCouldMatter() {
        site.classify("ALTER TABLE shop.t MODIFY age INT, DROP id");
        site.classify("ALTER TABLE shop.scratch MODIFY age INT");
        site.classify("ALTER TABLE shop.t ADD c INT, ADD KEY (c)");

        assertThat(site.questions)
                .containsExactly(
                        "isTemporary",
                        "schema",
                        "isTemporary",
                        "explicitDefaultsForTimestamp",
                        "isTemporary",
                        "explicitDefaultsForTimestamp");
    }

    @Test
    void aSystemSchemaInCapitalsIsAUserSchemaUnlessTheServerIgnoresCase() {
        assertThat(classOf("DROP TABLE MYSQL.t")).isEqualTo(DdlClass.NON_REPLICABLE);
        assertThat(classOf("DROP DATABASE `_BDR`")).isEqualTo(DdlClass.NON_REPLICABLE);
        assertThat(classOf("DROP TABLE INFORMATION_SCHEMA.t")).isEqualTo(DdlClass.UNMANAGED);

        site.ignoresLetterCase = true;

        assertThat(classOf("DROP TABLE MYSQL.t")).isEqualTo(DdlClass.UNMANAGED);
    }

    @Test
    void aBareNameInASessionWithNoSchemaIsManagedAndLookedUpNowhere() {
        site.schema = null;

        assertThat(classOf("ALTER TABLE scratch MODIFY v INT")).isEqualTo(DdlClass.NON_REPLICABLE);
        assertThat(site.questions).containsOnly("schema");
    }

    @Test
    void onlyABareNameCanDropALoadableFunction() {
        assertThat(classOf("DROP FUNCTION IF EXISTS median")).isEqualTo(DdlClass.UNMANAGED);
        assertThat(classOf("DROP FUNCTION shop.median")).isEqualTo(DdlClass.REPLICABLE);
        assertThat(classOf("DROP FUNCTION mean")).isEqualTo(DdlClass.REPLICABLE);
    }

    @Test
    void aSecondStatementIsNotTakenForPartOfTheFirst() {
        assertThat(classOf("ALTER TABLE t ADD c INT ; ")).isEqualTo(DdlClass.REPLICABLE);
        assertThat(classOf("ALTER TABLE t ADD c INT; DROP TABLE t")).isEqualTo(DdlClass.NON_REPLICABLE);
    }

    @Test
    void aRefusalReadsTheSameWhetherOrNotTheTableOrColumnExists() {
        Verdict differs = site.classify("ALTER TABLE t MODIFY age BIGINT");

        assertThat(site.classify("ALTER TABLE absent MODIFY age BIGINT")).isEqualTo(differs);
        assertThat(site.classify("ALTER TABLE t MODIFY other BIGINT").reason()).isEqualTo(differs.reason());
    }

    @Test
    void theServiceAccountIsSentNothingButOneColumn() {
        site.classify(
                "ALTER TABLE t MODIFY AGE ENUM(\"a'), b INT\\\\\" /* ) */) COLLATE `x``) y` DEFAULT (SLEEP(9)) COMMENT 'c'");
        site.classify("ALTER TABLE t MODIFY age INT AS (id--/**/1 /*!80000 +*/ 1e-3) STORED");

        assertThat(site.trials)
                .containsExactly(
                        "(`_bdr trial key` TINYINT PRIMARY KEY, `age` ENUM( 'a''), b INT\\\\' ) COLLATE `x``) y`)"
                                + " ENGINE=InnoDB CHARACTER SET `latin1`",
                        "(`_bdr trial key` TINYINT PRIMARY KEY, `id` BIGINT, `age` INT AS( ID - - 1 + 1e-3 ) STORED)"
                                + " ENGINE=InnoDB CHARACTER SET `latin1`");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INT AS (SLEEP(9))",
                "INT AS (LOAD_FILE('/etc/passwd'))",
                "INT AS ((SELECT 1))",
                "INT AS (@a := 1)",
                "INT AS (shop.f(1))",
                "INT) SELECT 1",
                "INT(SLEEP(9))",
                "INT AS (1; DO 1)"
            })
    void aDefinitionThatCouldRunSomethingNeverReachesTheServiceAccount(String definition) {
        assertThat(classOf("ALTER TABLE t MODIFY age " + definition)).isEqualTo(DdlClass.NON_REPLICABLE);
        assertThat(site.trials).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void everyRefusalFitsAnErrorPacket(Rule rule) {
        Verdict verdict = rule.on("DROP COLUMN", "名".repeat(64));

        assertThat(verdict.clause()).startsWith("DROP COLUMN 名").endsWith("名...");
        for (Role role : Role.values()) {
            assertThat(RoleMatrix.refusal(role, verdict, false).orElse("").getBytes(UTF_8))
                    .hasSizeLessThanOrEqualTo(500);
        }
    }

    @Test
    void readsAMegabyteOfClausesOrBracketsToItsEnd() {
        String columns = IntStream.range(0, MEGABYTE / 30)
                .mapToObj(i -> "ADD c" + i + " INT DEFAULT (1 + 2)")
                .collect(Collectors.joining(", "));
        String brackets = "(".repeat(MEGABYTE / 2) + "1" + ")".repeat(MEGABYTE / 2);

        for (String clauses : List.of(columns, "ADD KEY " + brackets)) {
            assertThat(classOf("ALTER TABLE t " + clauses)).isEqualTo(DdlClass.REPLICABLE);
            assertThat(site.classify("ALTER TABLE t " + clauses + ", DROP b"))
                    .isEqualTo(Rule.DROP_COLUMN.on("DROP COLUMN b"));
        }
    }

    @Test
    void nestingIsLimitedOnlyByTheNumberOfTerms() {
        int depth = Cursor.MAX_TERMS / 2 - 1;
        String add = "ALTER TABLE t ADD c INT DEFAULT " + "(".repeat(depth) + "%s" + ")".repeat(depth);

        assertThat(classOf(add.formatted("1"))).isEqualTo(DdlClass.REPLICABLE);
        assertThat(site.classify(add.formatted("(1)")))
                .isEqualTo(Rule.TOO_LARGE.on("ALTER ... past 250000 tokens of types and expressions"));
    }
}
