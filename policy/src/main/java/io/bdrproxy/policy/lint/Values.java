package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Works out the texts that an expression may have. A choice has all its branches, and what is computed a stand-in. */
final class Values {
    static final List<String> UNKNOWN = List.of(Placeholders.COMPUTED);

    private static final int MAX_CHOICES = 32;
    private static final int MAX_DEPTH = 64;
    private static final int MAX_CHARACTERS = 1 << 20;
    private static final Set<String> ENDINGS =
            Set.of("FROM", "INTO", "WHEN", "THEN", "ELSE", "END", "USING", "COLLATE", "AS");

    private final Tokens tokens;
    private final ScriptSession session;
    private int depth;

    Values(Tokens tokens, ScriptSession session) {
        this.tokens = tokens;
        this.session = session;
    }

    /** Takes one expression. */
    List<String> read() {
        List<String> value = ++depth > MAX_DEPTH || atEnd() ? UNKNOWN : operand();
        depth--;
        while (!atEnd()) {
            skip();
            value = UNKNOWN;
        }
        return value.size() > MAX_CHOICES ? UNKNOWN : value;
    }

    /** Takes the name that follows one or two at signs, the first of which has been taken. */
    static String variable(Tokens tokens) {
        var name = new StringBuilder(tokens.accept('@') ? "@@" : "@")
                .append(tokens.next().value());
        while (tokens.accept('.')) {
            name.append('.').append(tokens.next().value());
        }
        return name.toString()
                .toLowerCase(Locale.ROOT)
                .replace("@@session.", "@@")
                .replace("@@local.", "@@");
    }

    private boolean atEnd() {
        return tokens.atEnd()
                || tokens.peek().is(',')
                || tokens.peek().is(')')
                || ENDINGS.contains(tokens.peek().keyword());
    }

    private void skip() {
        if (tokens.next().is('(')) {
            close();
        }
    }

    /** Takes the rest of a pair of brackets. */
    private void close() {
        for (int open = 1; open > 0 && !tokens.atEnd(); ) {
            Token token = tokens.next();
            open += token.is('(') ? 1 : token.is(')') ? -1 : 0;
        }
    }

    private List<String> operand() {
        if ((tokens.at("N") || tokens.peek().keyword().startsWith("_"))
                && tokens.peek(1).kind() == Token.Kind.STRING) {
            tokens.next();
        }
        Token first = tokens.next();
        if (first.kind() == Token.Kind.STRING) {
            var text = new StringBuilder(first.value());
            while (tokens.peek().kind() == Token.Kind.STRING) {
                text.append(tokens.next().value());
            }
            return List.of(text.toString());
        }
        if (first.is('@')) {
            return session.variable(variable(tokens));
        }
        if (first.is('(')) {
            tokens.accept("SELECT");
            List<String> value = read();
            close();
            return value;
        }
        if (first.is("CASE")) {
            return branches();
        }
        return tokens.accept('(') ? call(first.keyword()) : constant(first);
    }

    /** Any other bare word is a column. */
    private static List<String> constant(Token token) {
        return token.keyword().matches("\\d+|NULL|TRUE|FALSE") ? List.of(token.keyword()) : UNKNOWN;
    }

    private List<String> branches() {
        List<List<String>> results = new ArrayList<>();
        while (!tokens.atEnd() && !tokens.accept("END")) {
            if (tokens.accept("THEN") || tokens.accept("ELSE")) {
                results.add(read());
            } else {
                skip();
            }
        }
        return union(results);
    }

    private List<String> call(String function) {
        List<List<String>> arguments = new ArrayList<>();
        do {
            arguments.add(read());
        } while (tokens.accept(','));
        close();
        return switch (function) {
            case "IF" -> union(arguments.subList(1, arguments.size()));
            case "IFNULL", "COALESCE" -> union(arguments);
            case "CONCAT" -> combine(arguments, pieces -> String.join("", pieces));
            case "CONCAT_WS" ->
                combine(arguments, pieces -> String.join(pieces.getFirst(), pieces.subList(1, pieces.size())));
            case "REPLACE" -> arguments.size() == 3 ? combine(arguments, Values::replace) : UNKNOWN;
            default -> UNKNOWN;
        };
    }

    private static String replace(List<String> arguments) {
        String old = arguments.get(1);
        if (old.equals(Placeholders.COMPUTED)
                || (long) arguments.getFirst().length() * arguments.getLast().length() > 16L * MAX_CHARACTERS) {
            return Placeholders.COMPUTED;
        }
        return old.isEmpty() ? arguments.getFirst() : arguments.getFirst().replace(old, arguments.getLast());
    }

    private static List<String> union(List<List<String>> choices) {
        return choices.isEmpty()
                ? UNKNOWN
                : choices.stream().flatMap(List::stream).distinct().toList();
    }

    private static List<String> combine(List<List<String>> arguments, Function<List<String>, String> function) {
        long ways = 1;
        long characters = 0;
        for (List<String> argument : arguments) {
            ways *= argument.size();
            characters += argument.stream().mapToInt(String::length).max().orElse(0);
            if (ways > MAX_CHOICES || characters > MAX_CHARACTERS) {
                return UNKNOWN;
            }
        }
        List<String> results = new ArrayList<>();
        for (int way = 0; way < ways; way++) {
            List<String> pieces = new ArrayList<>();
            int rest = way;
            for (List<String> argument : arguments) {
                pieces.add(argument.get(rest % argument.size()));
                rest /= argument.size();
            }
            results.add(function.apply(pieces));
        }
        return results;
    }
}
