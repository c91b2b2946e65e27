package io.bdrproxy.cluster.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "GRANT SUPER ON *.* TO `a`@`%`",
                "GRANT SELECT, CREATE USER, PROCESS ON *.* TO \"a\"@\"%\" WITH GRANT OPTION",
                "GRANT AUDIT_ADMIN,SYSTEM_VARIABLES_ADMIN,XA_RECOVER_ADMIN ON *.* TO a@localhost",
                "GRANT ALL PRIVILEGES ON *.* TO `root`@`%` IDENTIFIED VIA ed25519 USING 'x\\'y'",
                "GRANT SUPER ON *.* TO PUBLIC"
            })
    void anyOfTheThreeRightsAdministers(String line) {
        assertThat(parse("GRANT USAGE ON *.* TO `a`@`%`", line).mayAdminister()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GRANT ALL PRIVILEGES ON `shop`.* TO `a`@`%`",
                "GRANT ALL PRIVILEGES ON `*`.* TO `a`@`%`",
                "GRANT ALL PRIVILEGES ON \"*\".\"*\" TO \"a\"@\"%\"",
                "GRANT CREATE, CREATE ROLE, SESSION_VARIABLES_ADMIN ON *.* TO `a`@`%`",
                "GRANT USAGE ON *.* TO `GRANT SUPER ON *.* TO a`@`%`",
                "GRANT `SUPER ON *.* TO x`@`%` TO `a`@`%`",
                "GRANT \"SUPER ON *.* TO x\" TO \"a\"@\"%\"",
                "GRANT `x`` ON *.* TO y`,`SUPER` TO `a`@`%`",
                "GRANT SUPER TO a@localhost",
                "GRANT SELECT (`SUPER`) ON `shop`.`t` TO `a`@`%`",
                "GRANT SELECT (x), SUPER ON *.* TO y) ON `shop`.`t` TO `a`@`%`",
                "GRANT SELECT ON `x``.* TO a\nGRANT SUPER ON *.* TO b`.* TO `a`@`%`",
                "GRANT PROXY ON ''@'%' TO 'SUPER'@'%'",
                "REVOKE SUPER ON *.* FROM `a`@`%`",
                "SET DEFAULT ROLE `SUPER` FOR `a`@`%`",
                "GRANT `unclosed",
                ""
            })
    void namesAndLesserRightsDoNot(String line) {
        assertThat(parse(line).mayAdminister()).isFalse();
    }

    @Test
    void keepsNoPasswordHash() {
        Grants grants = parse("GRANT PROCESS ON *.* TO `a`@`%` IDENTIFIED BY PASSWORD '*6BB4837EB7432910'");

        assertThat(grants.toString()).contains("PROCESS").doesNotContain("6BB4837EB7432910");
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "`\\_bdr`", "`_bdr`", "`%`", "`_b%`"})
    void aSchemaIsCoveredByEveryPatternThatMatchesIt(String pattern) {
        Grants grants = parse("GRANT INSERT ON " + pattern + ".* TO `a`@`%`");

        assertThat(grants.hasOnSchema("_bdr", "INSERT", true)).isTrue();
        assertThat(grants.hasOnSchema("_bdr", "DELETE", true)).isFalse();
    }

    @Test
    void anEscapedWildcardMatchesOnlyItself() {
        assertThat(parse("GRANT INSERT ON `\\_b%`.* TO `a`@`%`").hasOnSchema("abdr", "INSERT", true))
                .isFalse();
    }

    @Test
    void anExactGrantHidesAPattern() {
        Grants grants = parse("GRANT ALL PRIVILEGES ON `%`.* TO `a`@`%`", "GRANT SELECT ON `\\_bdr`.* TO `a`@`%`");

        assertThat(grants.hasOnSchema("_bdr", "INSERT", true)).isFalse();
    }

    @Test
    void underPartialRevokesNamesAreLiteralAndARevokeCounts() {
        Grants grants = parse(
                "GRANT SELECT, INSERT ON *.* TO `a`@`%`",
                "REVOKE INSERT ON `_bdr`.* FROM `a`@`%`",
                "GRANT INSERT ON `\\_bdr`.* TO `a`@`%`",
                "GRANT DELETE ON `_bdr`.* TO `a`@`%`");

        assertThat(List.of("SELECT", "INSERT", "DELETE"))
                .filteredOn(privilege -> grants.hasOnSchema("_bdr", privilege, false))
                .containsExactly("SELECT", "DELETE");
    }

    private static Grants parse(String... lines) {
        return Grants.parse(List.of(lines));
    }
}
