package io.bdrproxy.proxy.screen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Route;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScreenTest {
    private static final List<String> PIECES = List.of(
            ";",
            ";",
            " ",
            "\n",
            "'",
            "\"",
            "`",
            "\\",
            "#",
            "--",
            "/*",
            "*/",
            "/*!",
            "/*M!",
            "/*!50000",
            "/*!99999",
            "\u00a0",
            "\u00bf",
            "\0",
            "DO 1",
            "x",
            "drop",
            "CALL p",
            "BEGIN",
            "IF",
            "EXECUTE s",
            "SET STATEMENT a=1",
            " FOR ",
            "FOR",
            ".0");

    private static boolean passes(String sql, int end, boolean mariaDb) {
        ByteBuf bytes = Unpooled.wrappedBuffer(sql.getBytes(ISO_8859_1));
        boolean cut = end < sql.length();
        return !Screen.startsGuarded(bytes, 0, end, cut, mariaDb)
                && Screen.afterSemicolons(bytes, 0, end, cut, mariaDb) != Screen.Finding.GUARDED;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1;",
                "/* app:orders */ -- note\n select * from t",
                "BEGIN",
                "begin; UPDATE t SET dropped = 1; COMMIT",
                "SET autocommit=1; SET NAMES utf8mb4",
                "SET STATEMENT max_statement_time=1.5 FOR SELECT 1",
                "INSERT INTO t VALUES ('a:1:{i:0;s:4:\"drop\";}', '&nbsp;created; called')"
            })
    void everydayTrafficStaysOnTheCommonPath(String sql) {
        assertThat(passes(sql, sql.length(), true)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "use",
                "call",
                "drop",
                "alter",
                "admin",
                "create",
                "rename",
                "import",
                "prepare",
                "execute",
                "truncate",
                "deallocate",
                "if",
                "for",
                "case",
                "loop",
                "while",
                "repeat",
                "declare",
                "begin",
                "set statement a=1 for drop"
            })
    void eachGuardedWordIsFoundAfterASemicolon(String word) {
        for (String gap : List.of("", " ", "  ", "\n")) {
            for (String spelling : List.of(word, word.toUpperCase(Locale.ROOT))) {
                String sql = "DO 1;" + gap + spelling + " x";
                assertThat(passes(sql, sql.length(), true)).as(sql).isFalse();
            }
        }
    }

    @Test
    void whatPassesHoldsNothingGuardedInAnyDialect() {
        var random = new Random(8263);
        int passed = 0;
        for (int round = 0; round < 100_000; round++) {
            var text = new StringBuilder();
            random.ints(1 + random.nextInt(7), 0, PIECES.size()).forEach(piece -> text.append(PIECES.get(piece)));
            String sql = text.toString();
            boolean mariaDb = random.nextBoolean();
            // As with a packet of two frames, the second is screened on its own.
            int cut = random.nextBoolean() ? sql.length() : random.nextInt(sql.length() + 1);
            ByteBuf bytes = Unpooled.wrappedBuffer(sql.getBytes(ISO_8859_1));
            if (passes(sql, cut, mariaDb)
                    && Screen.afterSemicolons(bytes, cut, sql.length(), false, mariaDb) != Screen.Finding.GUARDED) {
                passed++;
                for (String mode : List.of("", "ANSI_QUOTES", "NO_BACKSLASH_ESCAPES")) {
                    for (String charset : List.of("latin1", "gbk")) {
                        var dialect =
                                new Dialect.Fixed(new ServerVersion(mariaDb, 90000), mode, new CharacterSet(charset));
                        assertThat(holdsGuarded(new Sql(bytes.array(), 0, sql.length(), dialect)))
                                .as(sql)
                                .isFalse();
                    }
                }
            }
        }
        assertThat(passed).isBetween(20_000, 80_000);
    }

    private static boolean holdsGuarded(Sql sql) {
        Tokens tokens = sql.tokens();
        for (boolean atStart = true;
                tokens.peek().kind() != Token.Kind.END;
                atStart = tokens.next().is(';')) {
            if (atStart
                    && !(Route.of(tokens.peek().through(sql.end())).core() instanceof Route.Direct(Sql statement)
                            && !statement.tokens().at("DROP"))) {
                return true;
            }
        }
        return false;
    }
}
