package io.bdrproxy.replicator.verify;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Takes out of a definition what differs between versions, or with the session that made it. */
final class Spelling {
    private static final Pattern INTRODUCER =
            Pattern.compile("(?<![\\w'`])_(?:utf8mb4|utf8mb3|utf8|latin1|ascii)(?=\\\\?')");
    private static final Pattern OLD_UTF8 = Pattern.compile("\\butf8(?=_|\\b)");
    private static final Pattern WIDTH =
            Pattern.compile("^((?:tiny|small|medium|big)?int|year)\\(\\d+\\)(?!.*zerofill)");

    private Spelling() {}

    static String collation(String name) {
        return OLD_UTF8.matcher(name).replaceFirst("utf8mb3");
    }

    static String type(String type) {
        return WIDTH.matcher(type).replaceFirst("$1");
    }

    /** One that the server has printed. */
    static String expression(String text) {
        return INTRODUCER
                .matcher(text)
                .replaceAll("")
                .replaceAll("(?i)(charset |using |collate )utf8(?=_|\\b)", "$1utf8mb3");
    }

    /** The two mean the same to InnoDB, and servers differ in which they show. */
    static String rule(String rule) {
        return rule.equals("NO ACTION") ? "RESTRICT" : rule;
    }

    /** A body as its author wrote it, less the comments and the layout, which clients and dumps change. */
    static String body(String text, ServerVersion server, String sqlMode) {
        Tokens tokens = Sql.of(text, new Dialect.Fixed(server, sqlMode, CharacterSet.UTF8MB4))
                .tokens();
        var body = new StringJoiner(" ");
        while (tokens.peek().kind() != Token.Kind.END) {
            body.add(tokens.next().text());
        }
        return body.toString();
    }

    /** Nothing if the value is empty. */
    static String clause(String opening, String value) {
        return value.isEmpty() ? "" : opening + value;
    }
}
