package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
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

    private Fragments() {}

    static boolean isOfInterest(Sql text) {
        return text.tokens().at("CALL") || !managedDdl(text).isEmpty();
    }

    /** The opening words, if they are those of DDL that roles govern; otherwise the empty string. */
    static String managedDdl(Sql text) {
        Tokens tokens = text.tokens();
        var first = tokens.next();
        String verb = first.keyword();
        if (verb.equals("TRUNCATE")) {
            // The word alone is more likely an audit log's entry, and with a bracket it is the function.
            return first.end() < text.end() && !tokens.peek().is('(') ? verb : "";
        }
        if (!VERBS.contains(verb)) {
            return "";
        }
        tokens.accept("OR", "REPLACE");
        String object = tokens.next().keyword();
        return OBJECTS.contains(object) ? verb + " " + object : "";
    }
}
