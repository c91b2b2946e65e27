package io.bdrproxy.admin.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.proxy.guard.AdminStatements.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminParserTest {
    private static final Dialect DIALECT = new Dialect.Fixed(ServerVersion.parse("8.4.2"), "", CharacterSet.UTF8MB4);

    @Test
    void readsEachStatement() throws Failure {
        assertThat(parse("ADMIN SET BDR ROLE SECONDARY")).isEqualTo(new AdminStatement.SetRole(Role.SECONDARY));
        assertThat(parse("ADMIN UNSET BDR ROLE")).isEqualTo(new AdminStatement.SetRole(Role.UNSET));
        assertThat(parse("ADMIN SHOW BDR ROLE")).isEqualTo(new AdminStatement.ShowRole());
        assertThat(parse("ADMIN SHOW BDR DDL")).isEqualTo(new AdminStatement.ShowDdl());
        assertThat(parse("ADMIN ADOPT BDR SITE")).isEqualTo(new AdminStatement.AdoptSite());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ADMIN SET BDR ROLE PRIMARY",
                "admin set bdr role primary force;",
                "/* deploy */ Admin\tSet\r\nBdr/**/Role # why\n Primary ; -- done",
                "/*!50000 ADMIN SET BDR ROLE PRIMARY */"
            })
    void spellingMakesNoDifference(String sql) throws Failure {
        assertThat(parse(sql)).isEqualTo(new AdminStatement.SetRole(Role.PRIMARY));
    }

    @Test
    void explainKeepsAVersionCommentWhole() throws Failure {
        var explain = (AdminStatement.Explain) parse("admin explain bdr /*!50000 DROP TABLE t */");

        assertThat(explain.statement().text()).isEqualTo(" /*!50000 DROP TABLE t */");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ADMIN",
                "ADMIN SET BDR ROLE",
                "ADMIN SET BDR ROLE 'primary'",
                "ADMIN SET BDR ROLE SECONDARY FORCE",
                "ADMIN SET BDR ROLE PRIMARY; DROP TABLE t",
                "ADMIN UNSET BDR ROLE /* unclosed",
                "ADMIN SHOW BDR ROLES"
            })
    void anythingElseListsTheValidStatements(String sql) {
        assertSyntaxError(sql, "The valid ones are: ADMIN SET BDR ROLE PRIMARY [FORCE], ");
    }

    @Test
    void nearMissesGetTheirOwnAdvice() {
        assertSyntaxError("ADMIN SET BDR ROLE none", "use ADMIN UNSET BDR ROLE");
        assertSyntaxError("ADMIN SET BDR ROLE LOCAL_ONLY", "use ADMIN UNSET BDR ROLE");
        assertSyntaxError("ADMIN EXPLAIN BDR /* nothing */ ;", "needs a statement");
    }

    private static void assertSyntaxError(String sql, String advice) {
        assertThatExceptionOfType(Failure.class)
                .isThrownBy(() -> parse(sql))
                .matches(Failure::isSyntax)
                .withMessageContaining(advice);
    }

    private static AdminStatement parse(String sql) throws Failure {
        return AdminParser.parse(Sql.of(sql, DIALECT));
    }
}
