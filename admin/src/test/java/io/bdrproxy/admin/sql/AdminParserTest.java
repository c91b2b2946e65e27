package io.bdrproxy.admin.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bdrproxy.admin.sql.AdminStatement.LinkStatement;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.proxy.guard.AdminStatements.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminParserTest {
    private static final Dialect DIALECT = new Dialect.Fixed(ServerVersion.parse("8.4.2"), "", CharacterSet.UTF8MB4);

    @Test
    void readsEachStatement() throws Failure {
        assertThat(parse("ADMIN SET BDR ROLE SECONDARY")).isEqualTo(new AdminStatement.SetRole(Role.SECONDARY, false));
        assertThat(parse("ADMIN UNSET BDR ROLE")).isEqualTo(new AdminStatement.SetRole(Role.UNSET, false));
        assertThat(parse("ADMIN SHOW BDR ROLE")).isEqualTo(new AdminStatement.ShowRole());
        assertThat(parse("ADMIN SHOW BDR DDL")).isEqualTo(new AdminStatement.ShowDdl());
        assertThat(parse("ADMIN ADOPT BDR SITE")).isEqualTo(new AdminStatement.AdoptSite());
        assertThat(parse("ADMIN SET BDR ROLE PRIMARY force")).isEqualTo(new AdminStatement.SetRole(Role.PRIMARY, true));
        assertThat(parse("ADMIN SHOW BDR LINKS")).isEqualTo(new AdminStatement.ShowLinks());
        assertThat(parse("ADMIN SHOW BDR CONFLICTS")).isEqualTo(new AdminStatement.ShowConflicts());
    }

    @Test
    void readsEachOrderToALink() throws Failure {
        assertThat(parse("admin pause bdr link west;")).isEqualTo(new LinkStatement.Pause("west"));
        assertThat(parse("ADMIN RESUME BDR LINK west -- now")).isEqualTo(new LinkStatement.Resume("west"));
        assertThat(parse("ADMIN SKIP BDR LINK west")).isEqualTo(new LinkStatement.Skip("west"));
        assertThat(parse("ADMIN REMOVE BDR SITE west")).isEqualTo(new LinkStatement.RemoveSite("west", false));
        assertThat(parse("ADMIN REMOVE BDR SITE force FORCE")).isEqualTo(new LinkStatement.RemoveSite("force", true));
        assertThat(parse("admin drain bdr site;")).isEqualTo(new LinkStatement.DrainSite());
        assertThat(parse("ADMIN RESUME BDR SITE")).isEqualTo(new LinkStatement.ResumeSite());
        assertThat(parse("ADMIN REPLACE BDR LINK with WITH 'DO ''é;\\'; DO 2'"))
                .isEqualTo(new LinkStatement.Replace("with", "DO 'é;'; DO 2"));
        assertThat(parse("ADMIN START BDR LINK at AT '0-1-5,\\n1-2-7'"))
                .isEqualTo(new LinkStatement.Start("at", GtidPosition.parse("0-1-5,1-2-7")));
        assertThat(parse("ADMIN START BDR LINK west AT ''"))
                .isEqualTo(new LinkStatement.Start("west", GtidPosition.EMPTY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"us-east-1", "1e-5", "2", "East_1", "a--b", "-a-", "0x1F", "select"})
    void aSitesNameMayBeBareOrInAnyQuotes(String name) throws Failure {
        for (String quote : List.of("", "'", "`", "\"")) {
            assertThat(parse("ADMIN START BDR LINK " + quote + name + quote + " AT '0-1-5'"))
                    .isEqualTo(new LinkStatement.Start(name, GtidPosition.parse("0-1-5")));
        }
    }

    @Test
    void aFaultyOrderSaysWhatItNeeds() {
        assertSyntaxError("ADMIN PAUSE BDR LINK", "needs the name of the other site");
        assertSyntaxError("ADMIN PAUSE BDR LINK 'we st'", "needs the name of the other site");
        assertSyntaxError("ADMIN PAUSE BDR LINK west north", "ADMIN {PAUSE | RESUME | SKIP} BDR LINK <site>");
        assertSyntaxError("ADMIN START BDR LINK west", "ends with AT and one text");
        assertSyntaxError("ADMIN START BDR LINK west AT 0-1-5", "ends with AT and one text");
        assertSyntaxError("ADMIN START BDR LINK west AT 'binlog.000001:4'", "The position cannot be read");
        assertSyntaxError("ADMIN REPLACE BDR LINK west WITH 'DO 'x''", "ends with WITH and one text");
        assertSyntaxError("ADMIN REPLACE BDR LINK west WITH 'DO 1", "ends with WITH and one text");
        assertSyntaxError("ADMIN REPLACE BDR LINK west WITH ' '", "use ADMIN SKIP BDR LINK");
    }

    @Test
    void aReplacementIsNeverChangedInSilence() {
        byte[] latin1 = "ADMIN REPLACE BDR LINK west WITH 'DO \"é\"'".getBytes(ISO_8859_1);
        assertThatExceptionOfType(Failure.class)
                .isThrownBy(() -> AdminParser.parse(new Sql(latin1, 0, latin1.length, DIALECT)))
                .withMessageContaining("not text in this session's character set");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ADMIN SET BDR ROLE PRIMARY",
                "admin set bdr role primary;",
                "/* deploy */ Admin\tSet\r\nBdr/**/Role # why\n Primary ; -- done",
                "/*!50000 ADMIN SET BDR ROLE PRIMARY */"
            })
    void spellingMakesNoDifference(String sql) throws Failure {
        assertThat(parse(sql)).isEqualTo(new AdminStatement.SetRole(Role.PRIMARY, false));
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
    void theListOfValidStatementsFitsAnError() {
        assertThatExceptionOfType(Failure.class)
                .isThrownBy(() -> parse("ADMIN"))
                .matches(failure -> failure.getMessage().length() <= 511);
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
