package io.bdrproxy.policy.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogSwitchesTest {
    private static Sql sql(String text) {
        return Sql.of(text, new Dialect.Fixed(new ServerVersion(true, 110400), "", CharacterSet.UTF8MB4));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET sql_log_bin = 0",
                "SET @begin = NOW(), sql_log_bin = 0",
                "SET @a = CASE WHEN @b THEN 1 END, @@session.sql_log_bin = OFF"
            })
    void findsASwitchAnywhereInASet(String set) {
        assertThat(LogSwitches.in(sql(set))).isEqualTo("sql_log_bin");
        assertThat(new Program(sql("BEGIN UPDATE t SET a = 1; " + set + "; END")).logSwitches.found())
                .isEqualTo("sql_log_bin");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET @sql_log_bin = 0, sql_log_bin = 1",
                "SET @a = 1; IF @@sql_log_bin = 0 THEN DO 1; END IF",
                "UPDATE t SET a = CASE WHEN b THEN 1 END, binlog_format = 'MIXED'"
            })
    void takesNoReadNorColumnForASwitch(String body) {
        assertThat(new Program(sql(body)).logSwitches.found()).isEmpty();
    }
}
