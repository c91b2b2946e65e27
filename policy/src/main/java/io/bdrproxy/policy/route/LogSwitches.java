package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds a SET after which writes would be missing from the binlog, or be there only as statements. */
final class LogSwitches {
    /** Each variable, with the values that are safe. */
    private static final Map<String, Set<String>> SAFE =
            Map.of("SQL_LOG_BIN", Set.of("1", "ON", "TRUE", "DEFAULT"), "BINLOG_FORMAT", Set.of("ROW", "DEFAULT"));

    private boolean inWrite;
    private boolean inSet;
    private int signs;
    private String found = "";

    /** What a single statement switches. */
    static String in(Sql statement) {
        var switches = new LogSwitches();
        Tokens tokens = statement.tokens();
        for (boolean isSet = tokens.at("SET"); isSet && !tokens.atEnd(); ) {
            switches.see(tokens.next(), tokens);
        }
        return switches.found();
    }

    /** The variable in lower case, or the empty string. */
    String found() {
        return found;
    }

    /** Sees the token that was just taken, and takes no other. */
    void see(Token token, Tokens rest) {
        String word = token.isName() ? token.value().toUpperCase(Locale.ROOT) : "";
        if (token.is(';') || token.is("THEN") || token.is("DO") || token.is("BEGIN")) {
            inWrite = false;
            // A SET goes on past the THEN of a CASE, and past a variable such as @begin.
            inSet &= !token.is(';');
        } else if (token.is("SET")) {
            // A write's SET names columns.
            inSet = !inWrite;
        } else if (token.is("UPDATE") || token.is("INSERT") || token.is("REPLACE")) {
            inWrite = true;
        } else if (inSet && signs != 1 && SAFE.containsKey(word)) {
            int value = rest.peek().is(':') ? 2 : rest.peek().is('=') ? 1 : 0;
            if (value > 0 && !isOneOf(SAFE.get(word), rest.peek(value), rest.peek(value + 1))) {
                found = word.toLowerCase(Locale.ROOT);
            }
        }
        // One sign makes a user variable.
        signs = token.is('@') ? signs + 1 : 0;
    }

    private static boolean isOneOf(Set<String> safe, Token value, Token next) {
        return (RouteReader.ends(next) || next.is(',') || next.is("FOR"))
                && safe.contains(value.value().toUpperCase(Locale.ROOT));
    }
}
