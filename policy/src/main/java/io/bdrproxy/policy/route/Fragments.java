package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.Set;

/** Recognises the start of a statement in a string from which a routine may build SQL. */
final class Fragments {
    private static final Set<String> VERBS = Set.of("CREATE", "ALTER", "DROP", "RENAME");
    private static final Set<String> OBJECTS = Set.of(
            "TABLE",
            "TABLES",
            "INDEX",
            "UNIQUE",
            "FULLTEXT",
            "SPATIAL",
            "DATABASE",
            "SCHEMA",
            "VIEW",
            "ALGORITHM",
            "DEFINER",
            "TRIGGER",
            "PROCEDURE",
            "FUNCTION",
            "SEQUENCE",
            "ONLINE",
            "IGNORE");

    /** Enough for CREATE, OR, REPLACE and the kind of object, with a space as a piece of its own after each. */
    private static final int MAX_PIECES = 8;

    /** Stands for a piece that is computed. */
    private static final char COMPUTED = '?';

    private Fragments() {}

    static Sql text(Token literal) {
        return Sql.of(literal.value(), literal.source().dialect());
    }

    /** Takes the literals that follow this one too, since the server joins them. */
    static Sql joined(Token literal, Tokens rest) {
        var text = new StringBuilder(literal.value());
        while (rest.peek().kind() == Token.Kind.STRING) {
            text.append(rest.next().value());
        }
        return Sql.of(text.toString(), literal.source().dialect());
    }

    static boolean atConcatenation(Token function, Tokens rest) {
        return (function.is("CONCAT") || function.is("CONCAT_WS") || function.is("GROUP_CONCAT"))
                && rest.peek().is('(');
    }

    /** How the result of a concatenation starts, from the literals with which its arguments start. */
    static Sql opening(Token function, Tokens rest) {
        var text = new StringBuilder();
        boolean separated = function.is("CONCAT_WS");
        String separator = separated ? rest.peek(1).value() : "";
        int distance = separated ? 3 : 1;
        for (int piece = 0; piece < MAX_PIECES && rest.peek(distance).kind() == Token.Kind.STRING; piece++) {
            text.append(rest.peek(distance++).value());
            if (rest.peek(distance).is(',')) {
                text.append(separator);
                distance++;
            }
        }
        return Sql.of(text.append(COMPUTED).toString(), function.source().dialect());
    }

    static boolean isOfInterest(Sql text) {
        return text.tokens().at("CALL") || !managedDdl(text).isEmpty();
    }

    /** The opening words, if they are those of DDL that roles govern; otherwise the empty string. */
    static String managedDdl(Sql text) {
        Tokens tokens = text.tokens();
        RouteReader.skipSetStatement(tokens);
        Token first = tokens.next();
        String verb = first.keyword();
        if (verb.equals("TRUNCATE")) {
            // This is how the sys schema's routines reset statistics.
            if (tokens.at("TABLE", "PERFORMANCE_SCHEMA") && tokens.peek(2).is('.')) {
                return "";
            }
            // The word alone is more likely an audit log's entry, and with a bracket it is the function.
            return isSpaced(first, tokens.peek()) && !tokens.peek().is('(') ? verb : "";
        }
        if (!VERBS.contains(verb)) {
            return "";
        }
        // With the kind of object computed, CREATE and RENAME are more likely the start of a message.
        if (tokens.peek().is(COMPUTED) && isSpaced(first, tokens.peek())) {
            return verb.equals("DROP") || verb.equals("ALTER") ? verb : "";
        }
        tokens.accept("OR", "REPLACE");
        String object = tokens.next().keyword();
        return OBJECTS.contains(object) ? verb + " " + object : "";
    }

    private static boolean isSpaced(Token verb, Token next) {
        return verb.end() < next.start() || next.isName();
    }
}
