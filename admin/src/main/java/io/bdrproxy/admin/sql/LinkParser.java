package io.bdrproxy.admin.sql;

import io.bdrproxy.admin.sql.AdminStatement.LinkStatement;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.proxy.guard.AdminStatements.Failure;
import java.util.Arrays;
import java.util.Optional;

/** The grammar of the orders to links. */
final class LinkParser {
    static final String VALID =
            "ADMIN {PAUSE | RESUME | SKIP} BDR LINK <site>, ADMIN REPLACE BDR LINK <site> WITH '<sql>',"
                    + " ADMIN START BDR LINK <site> AT '<gtids>', ADMIN REMOVE BDR SITE <site> [FORCE], ADMIN {DRAIN | RESUME} BDR SITE";

    private LinkParser() {}

    /** Empty, with no token taken, if it is no such order. */
    static Optional<LinkStatement> parse(Tokens tokens) throws Failure {
        if (tokens.accept("ADMIN", "PAUSE", "BDR", "LINK")) {
            return Optional.of(new LinkStatement.Pause(site(tokens)));
        }
        if (tokens.accept("ADMIN", "RESUME", "BDR", "LINK")) {
            return Optional.of(new LinkStatement.Resume(site(tokens)));
        }
        if (tokens.accept("ADMIN", "SKIP", "BDR", "LINK")) {
            return Optional.of(new LinkStatement.Skip(site(tokens)));
        }
        if (tokens.accept("ADMIN", "REPLACE", "BDR", "LINK")) {
            return Optional.of(new LinkStatement.Replace(site(tokens), replacement(tokens)));
        }
        if (tokens.accept("ADMIN", "START", "BDR", "LINK")) {
            return Optional.of(new LinkStatement.Start(site(tokens), position(tokens)));
        }
        if (tokens.accept("ADMIN", "REMOVE", "BDR", "SITE")) {
            return Optional.of(new LinkStatement.RemoveSite(site(tokens), tokens.accept("FORCE")));
        }
        if (tokens.accept("ADMIN", "DRAIN", "BDR", "SITE")) {
            return Optional.of(new LinkStatement.DrainSite());
        }
        if (tokens.accept("ADMIN", "RESUME", "BDR", "SITE")) {
            return Optional.of(new LinkStatement.ResumeSite());
        }
        return Optional.empty();
    }

    /** A name such as {@code us-east-1} needs no quotes. */
    private static String site(Tokens tokens) throws Failure {
        Token last = tokens.next();
        var name = new StringBuilder(last.value());
        while (isBare(last) && isBare(tokens.peek()) && tokens.peek().start() == last.end()) {
            last = tokens.next();
            name.append(last.text());
        }
        if (!Site.NAME.matcher(name).matches()) {
            throw Failure.syntax("This statement needs the name of the other site, as in the SOURCE column of"
                    + " ADMIN SHOW BDR LINKS");
        }
        return name.toString();
    }

    private static boolean isBare(Token token) {
        return token.kind() == Token.Kind.WORD || token.is('-');
    }

    private static String replacement(Tokens tokens) throws Failure {
        Token literal = literal(tokens, "WITH", "ADMIN REPLACE BDR LINK west WITH 'UPDATE shop.t SET c = ''x'''");
        Sql written = literal.through(literal.end());
        if (!Arrays.equals(Sql.of(literal.text(), written.dialect()).toBytes(), written.toBytes())) {
            throw Failure.syntax("The replacement holds bytes that are not text in this session's character set;"
                    + " write binary values in hexadecimal");
        }
        if (literal.value().isBlank()) {
            throw Failure.syntax("The replacement is empty. To run nothing instead, use ADMIN SKIP BDR LINK");
        }
        return literal.value();
    }

    private static GtidPosition position(Tokens tokens) throws Failure {
        try {
            return GtidPosition.parse(literal(tokens, "AT", "ADMIN START BDR LINK west AT '<gtids>'")
                    .value());
        } catch (IllegalArgumentException malformed) {
            throw Failure.syntax("The position cannot be read: " + malformed.getMessage());
        }
    }

    private static Token literal(Tokens tokens, String keyword, String example) throws Failure {
        if (tokens.accept(keyword) && tokens.peek().kind() == Token.Kind.STRING) {
            Token literal = tokens.next();
            if (tokens.atEnd()) {
                return literal;
            }
        }
        throw Failure.syntax(
                "This statement ends with " + keyword + " and one text in single quotes, as in: " + example);
    }
}
