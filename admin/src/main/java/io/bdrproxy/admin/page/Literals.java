package io.bdrproxy.admin.page;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.regex.Pattern;

/** Takes the strings, numbers and comments out of SQL whose {@code sql_mode} is not known. */
final class Literals {
    private static final int MOST_CHARACTERS = 400;
    private static final int NEWEST = 999_999;
    private static final Dialect MYSQL = new Dialect.Fixed(new ServerVersion(false, NEWEST), "", CharacterSet.UTF8MB4);
    private static final Dialect MARIADB = new Dialect.Fixed(new ServerVersion(true, NEWEST), "", CharacterSet.UTF8MB4);

    /** The numbers in parentheses after these are lengths, and no data. */
    private static final Pattern SIZED = Pattern.compile(
            "(VAR)?(CHAR|BINARY)|(TINY|SMALL|MEDIUM|BIG)?INT|DECIMAL|NUMERIC|BIT|(DATE)?TIME|TIMESTAMP|VECTOR");

    private Literals() {}

    /** Each literal becomes a question mark, and a long statement is cut short. */
    static String hide(String sql) {
        Tokens tokens = Sql.of(sql, sql.contains("/*M!") ? MARIADB : MYSQL).tokens();
        var shown = new StringBuilder();
        Token previous = null;
        boolean inLength = false;
        while (tokens.peek().kind() != Token.Kind.END) {
            Token token = tokens.next();
            shown.append(previous != null && token.start() > previous.end() ? " " : "");
            if (shown.length() > MOST_CHARACTERS) {
                return shown.append('…').toString();
            }
            if (token.kind() == Token.Kind.STRING && hasEscapedQuote(token.text())) {
                // Where this string ends depends on NO_BACKSLASH_ESCAPES, and so does what is a literal from here on.
                return shown.append("? …").toString();
            }
            shown.append(isLiteral(token, inLength) ? "?" : token.text());

            inLength = token.is('(')
                    ? previous != null && SIZED.matcher(previous.keyword()).matches()
                    : inLength && (token.is(',') || isNumber(token));
            previous = token;
        }
        return shown.toString();
    }

    private static boolean isLiteral(Token token, boolean inLength) {
        return switch (token.kind()) {
            case STRING, FOREIGN_CODE, UNCLOSED -> true;
            case WORD -> isNumber(token) && !inLength;
            case QUOTED_NAME, SYMBOL, END -> false;
        };
    }

    private static boolean isNumber(Token token) {
        return token.kind() == Token.Kind.WORD && Character.isDigit(token.text().charAt(0));
    }

    private static boolean hasEscapedQuote(String string) {
        return string.contains("\\" + string.charAt(0));
    }
}
