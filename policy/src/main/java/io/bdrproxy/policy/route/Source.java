package io.bdrproxy.policy.route;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.Optional;

/** The expression from which PREPARE or EXECUTE IMMEDIATE takes its text. */
public record Source(Token first, Token last) {
    /** Takes the tokens up to the end of the statement or its USING. */
    static Source read(Tokens tokens) {
        Token first = tokens.peek();
        Token last = first;
        for (int depth = 0; !tokens.atEnd() && !(depth == 0 && tokens.at("USING")); ) {
            last = tokens.next();
            depth += last.is('(') ? 1 : last.is(')') ? -1 : 0;
        }
        return new Source(first, last);
    }

    /** The text, if the source is nothing but string literals. */
    public Optional<String> literal() {
        Tokens tokens = first.through(last.end()).tokens();
        if (first.is("N") || first.keyword().startsWith("_UTF8")) {
            tokens.next();
        }
        var text = new StringBuilder();
        while (tokens.peek().kind() == Token.Kind.STRING) {
            text.append(tokens.next().value());
        }
        return tokens.atEnd() ? Optional.of(text.toString()) : Optional.empty();
    }

    /** Whether evaluating it twice surely gives the same text. Only MariaDB takes more than a literal or a variable. */
    public boolean isStable() {
        boolean variable = first.is('@') && last.start() == first.end();
        return !first.source().dialect().server().mariaDb()
                || variable
                || literal().isPresent();
    }

    /** The expression on its own, with any version comment that it shares opened and closed. */
    public byte[] expression() {
        return join(
                ascii(first.inComment() ? "/*! " : ""),
                first.through(last.end()).toBytes(),
                ascii(last.inComment() ? " */" : ""));
    }

    /** The statement that holds this source, with a value in its place. */
    public Sql replacedIn(Sql statement, Optional<Sql> value) {
        return replacedIn(
                statement,
                value.map(text -> " X'" + HexFormat.of().formatHex(text.toBytes()) + "' ")
                        .orElse(" NULL "));
    }

    /** The statement that holds this source, with an ASCII literal in its place. */
    public Sql replacedIn(Sql statement, String literal) {
        byte[] bytes = join(
                statement.slice(statement.start(), first.start()).toBytes(),
                ascii((first.inComment() ? "*/" : "") + literal + (last.inComment() ? "/*! " : "")),
                statement.slice(last.end(), statement.end()).toBytes());
        return new Sql(bytes, 0, bytes.length, statement.dialect());
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }

    private static byte[] join(byte[] start, byte[] middle, byte[] end) {
        var joined = new ByteArrayOutputStream();
        joined.writeBytes(start);
        joined.writeBytes(middle);
        joined.writeBytes(end);
        return joined.toByteArray();
    }
}
