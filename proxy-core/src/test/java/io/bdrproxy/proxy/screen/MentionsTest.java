package io.bdrproxy.proxy.screen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.session.Effects;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionsTest {
    private static final List<String> PIECES = List.of(
            "'",
            "'",
            "\"",
            "`",
            "\\",
            " ",
            " ",
            "\n",
            "#",
            "-- ",
            "-",
            "/*",
            "/*!",
            "*/",
            "/",
            "$$",
            "é",
            "word",
            "(",
            ",",
            "; DO 1",
            "@a",
            "@@",
            "identity",
            "GET_LOCK(",
            "last_insert_id()",
            "row_count()",
            "a long stretch of text");

    private static boolean mentions(String sql, boolean escapes) {
        byte[] bytes = sql.getBytes(UTF_8);
        return Mentions.ofSessionState(Unpooled.wrappedBuffer(bytes), 0, bytes.length, escapes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT @a                                          | true
            SELECT@a                                           | true
            select get_lock('a', 0)                            | true
            SELECT Last_Insert_Id()                            | true
            SELECT @@IDENTITY                                  | true
            SELECT @@session.identity                          | true
            SELECT FOUND_ROWS()                                | true
            SELECT ROW_COUNT()                                 | true
            SELECT ';'; DO 1                                   | true
            SELECT `it's`, @a, `it's`                          | true
            SELECT 1 /* it's */, @a /* it's */                 | true
            SELECT @@session.transaction_read_only, @@version  | false
            INSERT INTO user_mail VALUES ('ann@example.test')  | false
            INSERT INTO t (last_login, product_info) VALUES () | false
            INSERT INTO t VALUES ('a; b', -1, "@ann's")        | false
            /* it's */ INSERT INTO t VALUES ('a; b') -- note   | false
            SELECT a_                                          | false
            """)
    void everydayNamesAndDataNeedNoCloserLook(String sql, boolean mentions) {
        assertThat(mentions(sql, true)).isEqualTo(mentions);
    }

    @Test
    void aBackslashEscapesOnlyInThatMode() {
        String sql = "SELECT 'a\\', @b, '\\'c'";
        assertThat(mentions(sql, true)).isFalse();
        assertThat(mentions(sql, false)).isTrue();
    }

    @Test
    void whatItRulesOutTheLexerDoesNotFind() {
        var random = new Random(7);
        int ruledOut = 0;
        for (int round = 0; round < 100_000; round++) {
            String sql = random.ints(random.nextInt(12), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(joining("", "INSERT ", ""));
            boolean escapes = random.nextBoolean();

            if (!mentions(sql, escapes)) {
                var dialect = new Dialect.Fixed(
                        new ServerVersion(false, 90100), escapes ? "" : "NO_BACKSLASH_ESCAPES", CharacterSet.UTF8MB4);
                assertThat(Effects.of(Sql.of(sql, dialect))).as(sql).isEqualTo(Effects.SINGLE_WRITE);
                ruledOut++;
            }
        }
        assertThat(ruledOut).isGreaterThan(10_000);
    }
}
