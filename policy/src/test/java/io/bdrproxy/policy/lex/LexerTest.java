package io.bdrproxy.policy.lex;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LexerTest {
    private static String values(String sql, String version, String mode) {
        Tokens tokens = Sql.of(sql, new Dialect.Fixed(ServerVersion.parse(version), mode, CharacterSet.UTF8MB4))
                .tokens();
        var values = new StringJoiner(" ");
        while (tokens.peek().kind() != Token.Kind.END) {
            Token token = tokens.next();
            values.add(token.kind() == Token.Kind.UNCLOSED ? "unclosed" : token.value());
        }
        return values.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a /*!50700 b */ c       | a b c          | a c
            a /*M! b */ c           | a c            | a b c
            a /*!80403 b */ c       | a c            | a c
            a /*!100000 b */ c      | a c            | a b c
            a /*!500001b*/          | a 1b           | a
            a /*!99999 /* */ b */ c | a c            | a c
            a /* /* */ b            | a b            | a b
            a /*! '*/' */ b         | a */ b         | a */ b
            1--1 -- b               | 1 - - 1        | 1 - - 1
            1.0UNIQUE 1.e-5KEY      | 1 . 0 UNIQUE 1 . e-5 KEY | 1 . 0 UNIQUE 1 . e-5 KEY
            1e3FOR 1st t.1e5x t1.e5x | 1e3 FOR 1st t . 1e5x t1 . e5x | 1e3 FOR 1st t . 1e5x t1 . e5x
            $$a;b$$ $j$ $$ $j$ t.$a$ | $$a;b$$ $j$ $$ $j$ t . $a$ | $$a ; b$$ $j$ $$ $j$ t . $a$
            $a $$ b                 | $a unclosed    | $a $$ b
            `a``b` 'c''d' 'e        | a`b c'd unclosed | a`b c'd unclosed
            """)
    void eachServerHasItsReading(String sql, String onMySql, String onMariaDb) {
        assertThat(values(sql, "8.4.2", "")).isEqualTo(onMySql);
        assertThat(values(sql, "5.5.5-10.11.19-MariaDB", "")).isEqualTo(onMariaDb);
    }

    @Test
    void theModeDecidesWhatABackslashDoes() {
        String sql = "\"a\\\" b -- \"";
        assertThat(values(sql, "8.4.2", "")).isEqualTo("a\" b -- ");
        assertThat(values(sql, "8.4.2", "ANSI_QUOTES")).isEqualTo("a\\ b");
        assertThat(values(sql, "8.4.2", "PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES")).isEqualTo("a\\ b");
    }
}
