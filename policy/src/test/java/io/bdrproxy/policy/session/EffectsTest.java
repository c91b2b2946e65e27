package io.bdrproxy.policy.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
    private static Effects of(String sql) {
        return Effects.of(Sql.of(sql, new Dialect.Fixed(new ServerVersion(true, 101119), "", CharacterSet.UTF8MB4)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            INSERT INTO t VALUES ('hi @ann', 'get_lock(')    | [SINGLE_WRITE, WRITES]        | []
            INSERT INTO t VALUES (1); DELETE FROM t          | [WRITES, SEVERAL]             | []
            UPDATE t SET a = LAST_INSERT_ID(a + 1)           | [SINGLE_WRITE, WRITES, SETS_INSERT_ID] | []
            SELECT LAST_INSERT_ID(), @`A b`, @c.d            | [READS_INSERT_ID]             | [a b, c.d]
            SELECT @@identity, ROW_COUNT()                   | [READS_INSERT_ID, READS_LAST_RESULT] | []
            SELECT a, b INTO @a, @b FROM t WHERE c = @c      | [COMPUTES_VARIABLE]           | [c]
            SELECT @n := @n + 1 FROM (SELECT @n := 0) s      | [COMPUTES_VARIABLE]           | []
            DO GET_LOCK('a', 0)                              | [TAKES_NAMED_LOCK]            | []
            CALL p(@out)                                     | [WRITES, RUNS_ROUTINE]        | []
            BEGIN NOT ATOMIC DO 1; END                       | [WRITES, RUNS_ROUTINE]        | []
            SET @a = RAND()                                  | [COMPUTES_VARIABLE]           | []
            SET time_zone = @zone                            | [COMPUTES_SETTING]            | [zone]
            SET wait_timeout = @@net_read_timeout            | [COMPUTES_SETTING]            | []
            SET GLOBAL a = 1, b = 2                          | []                            | []
            SET GLOBAL a = 1, SESSION b = 2                  | [COMPUTES_SETTING]            | []
            GRANT SELECT ON s.* TO 'ann'@'%'                 | []                            | []
            """)
    void traitsAndVariablesRead(String sql, String traits, String read) {
        assertThat(new TreeSet<>(of(sql).traits())).hasToString(traits);
        assertThat(new TreeSet<>(of(sql).variablesRead())).hasToString(read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SET @@session.Time_Zone = '+01:00'                   | time_zone
            /*!40101 SET NAMES latin1 */; SET @a = 1, b = 'c'    | names @a,b
            SET sql_mode = CONCAT(@@sql_mode, ',ANSI')           | ~~
            SET sql_mode = CONCAT(@@global.sql_mode, ',ANSI')    | sql_mode
            SET @a = NOW(); SET GLOBAL b = 1; SET PASSWORD = 'c' | none
            """)
    void onlyASetThatCanBeRepeatedIsKeptAndUnderWhichKey(String sql, String keys) {
        var settings = of(sql).changes().stream()
                .map(change -> ((Change.Setting) change).key())
                .toList();
        assertThat(settings.isEmpty() ? "none" : String.join(" ", settings)).isEqualTo(keys);
    }
}
