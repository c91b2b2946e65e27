package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a program does with user variables, in the order of its text. */
final class Variables {
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "INSERT", "REPLACE", "UPDATE", "DELETE");

    private final Map<String, Source> inputs = new LinkedHashMap<>();
    private final Set<String> assigned = new HashSet<>();
    private final Set<String> assignedByThisStatement = new HashSet<>();
    private final Set<String> mayHoldAnything = new HashSet<>();
    private @Nullable Token previous;
    private boolean inInto;

    /** Those that it reads before it sets them: their values come from the caller. */
    List<Source> inputs() {
        return List.copyOf(inputs.values());
    }

    boolean assignsAny() {
        return !assigned.isEmpty() || !assignedByThisStatement.isEmpty();
    }

    /** Whether the source is a variable, and every value that the program gives it starts with a query's first word. */
    boolean holdsOnlyQueries(Source source) {
        String key = key(source);
        return assigned.contains(key) && !inputs.containsKey(key) && !mayHoldAnything.contains(key);
    }

    /** Sees the token that was just taken. If a variable starts with it, takes the rest of the variable. */
    void see(Token token, Tokens rest) {
        // The same sign stands in a system variable's name, and between an account's quoted user and its host.
        boolean partOfName = previous != null
                && previous.end() == token.start()
                && (previous.is('@') || previous.kind() == Token.Kind.QUOTED_NAME);
        if (token.is('@') && !partOfName && isName(rest.peek())) {
            Token last = rest.next();
            while (rest.peek().start() == last.end()
                    && (last.is('.') || rest.peek().is('.'))) {
                last = rest.next();
            }
            mention(new Source(token, last), rest);
        } else if (token.is(';')) {
            assigned.addAll(assignedByThisStatement);
            assignedByThisStatement.clear();
        }
        inInto = token.is("INTO") || (inInto && (token.is(',') || token.is('@')));
        previous = token;
    }

    private static boolean isName(Token token) {
        return token.isName() || token.kind() == Token.Kind.STRING;
    }

    private void mention(Source variable, Tokens rest) {
        String key = key(variable);
        boolean inSet = previous != null && (previous.is("SET") || previous.is(','));
        int operator = rest.peek().is(':') ? 2 : inSet && rest.peek().is('=') ? 1 : 0;
        if (operator > 0 || inInto) {
            assignedByThisStatement.add(key);
            if (inInto || !startsQuery(rest, operator, key)) {
                mayHoldAnything.add(key);
            }
        } else if (!assigned.contains(key)) {
            inputs.putIfAbsent(key, variable);
        }
    }

    /** Whether the value this far ahead starts with a query's first word, or only adds to the variable's end. */
    private static boolean startsQuery(Tokens rest, int distance, String key) {
        int value = rest.peek(distance).is("CONCAT") ? distance + 2 : distance;
        Token first = rest.peek(value);
        return first.kind() == Token.Kind.STRING
                ? QUERIES.contains(Fragments.text(first).tokens().peek().keyword())
                : key(new Source(first, rest.peek(value + 1))).equals(key);
    }

    private static String key(Source variable) {
        return variable.first().through(variable.last().end()).text().toUpperCase(Locale.ROOT);
    }
}
