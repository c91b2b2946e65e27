package io.bdrproxy.replicator.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.Stop;
import org.junit.jupiter.api.Test;

class ReplacementTest {
    private static final ServerVersion MYSQL = new ServerVersion(false, 80402);

    @Test
    void cutsAtSemicolonsOutsideStringsCommentsAndBodies() throws Stop {
        assertThat(Replacement.split(
                        "DO ';é';; /* ; */ ;CREATE PROCEDURE p() BEGIN DO 1; DO 2; END;DO 3; -- done", MYSQL, ""))
                .map(Sql::text)
                .containsExactly("DO ';é'", "CREATE PROCEDURE p() BEGIN DO 1; DO 2; END", "DO 3");
    }

    @Test
    void refusesTextThatIsEmptyOrNeverCloses() {
        assertThatThrownBy(() -> Replacement.split(" ; -- none", MYSQL, "")).hasMessageContaining("no statement");
        assertThatThrownBy(() -> Replacement.split("DO 1; DO 'a", MYSQL, "")).hasMessageContaining("byte 10");
    }

    @Test
    void readsEachStatementInTheModeInWhichItWillRun() throws Stop {
        assertThat(Replacement.split(
                        "ALTER TABLE t COMMENT '\\';UPDATE t SET a = '\\';'", MYSQL, "NO_BACKSLASH_ESCAPES"))
                .map(Sql::text)
                .containsExactly("ALTER TABLE t COMMENT '\\'", "UPDATE t SET a = '\\';'");
    }
}
