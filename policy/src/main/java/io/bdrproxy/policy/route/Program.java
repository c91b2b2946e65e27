package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What the body of a routine, block or event may do, on any of its branches. It is found without parsing the control
 * flow: the words that start DDL or a CALL are reserved, so wherever they stand they start one.
 */
final class Program {
    private static final Set<String> READING =
            Set.of("SQL_MODE", "NAMES", "CHARSET", "CHARACTER_SET_CLIENT", "CHARACTER_SET_CONNECTION");
    private static final String TIMESTAMP_RULE = "EXPLICIT_DEFAULTS_FOR_TIMESTAMP";
    private static final Set<String> EFFECT = Set.of(
            "SQL_LOG_BIN",
            "DEFAULT_STORAGE_ENGINE",
            "STORAGE_ENGINE",
            "ENFORCE_STORAGE_ENGINE",
            TIMESTAMP_RULE,
            "OLD_MODE",
            "CHARACTER_SET_COLLATIONS",
            "DEFAULT_COLLATION_FOR_UTF8MB4");
    private static final Set<String> BEFORE_STATEMENT = Set.of("BEGIN", "THEN", "ELSE", "LOOP");
    private static final int MAX_NESTING = 8;

    final List<Route> steps = new ArrayList<>();
    final Set<List<String>> temporaryTables = new HashSet<>();
    final Set<String> preparedNames = new HashSet<>();

    /** The string literals that begin like DDL or a CALL. */
    final List<Sql> fragments = new ArrayList<>();

    final Variables variables = new Variables();
    final LogSwitches logSwitches = new LogSwitches();

    private final List<Source> computedTexts = new ArrayList<>();
    private boolean changesReading;
    private boolean changesSchema;
    private boolean changesTimestampRule;
    private boolean hasAmbiguousLiteral;
    private String changedSetting = "";

    Program(Sql body) {
        scan(body, 0);
    }

    /** Whether it runs text that is put together at run time. */
    boolean isDynamic() {
        return !computedTexts.isEmpty() || (changesReading && hasAmbiguousLiteral);
    }

    /** Whether the first word of a text that it runs may come from its caller. */
    boolean mayRunArgument() {
        return !computedTexts.stream().allMatch(variables::holdsOnlyQueries);
    }

    /** Whether it touches a setting that decides how SQL text is read. */
    boolean changesReading() {
        return changesReading;
    }

    /** Whether it runs a USE, which MariaDB allows in prepared text. */
    boolean changesSchema() {
        return changesSchema;
    }

    boolean changesTimestampRule() {
        return changesTimestampRule;
    }

    /** A setting that it touches and that decides what DDL does or whether it is logged; empty if there is none. */
    String changedSetting() {
        return changedSetting;
    }

    private void scan(Sql body, int nesting) {
        Tokens tokens = body.tokens();
        boolean inName = false;
        boolean statementDue = false;
        while (tokens.peek().kind() != Token.Kind.END) {
            Token first = tokens.peek();
            if (!inName && (first.is("SHOW") || first.is("GRANT") || first.is("REVOKE"))) {
                takeStatement(tokens);
            } else if (!inName && atStep(tokens)) {
                noteTemporaryTable(first.through(body.end()).tokens());
                add(Route.of(first.through(takeStatement(tokens))).core(), nesting);
            } else if (statementDue
                    && first.isName()
                    && isOracle(body)
                    && !BEFORE_STATEMENT.contains(first.keyword())) {
                // PL/SQL calls a procedure by its name alone.
                List<String> name = RouteReader.name(tokens);
                if (tokens.atEnd() || tokens.peek().is('(')) {
                    steps.add(new Route.Call(name, body.slice(body.end(), body.end())));
                }
            } else {
                take(tokens);
            }
            inName = RouteReader.continuesName(first);
            statementDue = first.is(';') || first.is('>') || BEFORE_STATEMENT.contains(first.keyword());
        }
    }

    private static boolean isOracle(Sql body) {
        return body.dialect().server().mariaDb() && body.dialect().hasMode("ORACLE");
    }

    private static boolean atStep(Tokens tokens) {
        return switch (tokens.peek().keyword()) {
            case "CREATE", "ALTER", "DROP", "RENAME", "OPTIMIZE", "CALL" -> true;
            // These are not reserved, so only the shape of the statement tells them from a column or a function.
            case "TRUNCATE" -> atTruncate(tokens);
            case "IMPORT" -> tokens.at("IMPORT", "TABLE");
            case "PREPARE" -> RouteReader.atPrepare(tokens);
            case "EXECUTE" -> RouteReader.atExecute(tokens) || tokens.at("EXECUTE", "IMMEDIATE");
            default -> false;
        };
    }

    private static boolean atTruncate(Tokens tokens) {
        Token after = tokens.peek(2);
        boolean nameEnds = RouteReader.ends(after) || after.is('.') || after.is("WAIT") || after.is("NOWAIT");
        return tokens.peek(1).is("TABLE")
                || tokens.peek(1).is('.')
                || (tokens.peek(1).isName() && (nameEnds || after.is("DROP") || after.is("REUSE")));
    }

    private void noteTemporaryTable(Tokens tokens) {
        if (tokens.accept("CREATE")) {
            tokens.accept("OR", "REPLACE");
            if (tokens.accept("TEMPORARY", "TABLE")) {
                tokens.accept("IF", "NOT", "EXISTS");
                temporaryTables.add(RouteReader.name(tokens));
            }
        }
    }

    private void add(Route step, int nesting) {
        switch (step) {
            case Route.Prepare(String name, Source source) -> {
                preparedNames.add(name);
                addText(source, nesting);
            }
            case Route.ExecuteImmediate(Source source) -> addText(source, nesting);
            default -> steps.add(step);
        }
    }

    private void addText(Source source, int nesting) {
        Optional<String> literal = source.literal();
        if (literal.isPresent() && nesting < MAX_NESTING) {
            hasAmbiguousLiteral |= literal.get().chars().anyMatch(c -> c == '\\' || c == '"' || c == '[' || c > 0x7F);
            Sql text = Sql.of(literal.get(), source.first().source().dialect());
            changesSchema |= text.tokens().at("USE");
            scan(text, nesting + 1);
            return;
        }
        computedTexts.add(source);
    }

    /** Takes the rest of a statement, and returns where it ends. */
    private int takeStatement(Tokens tokens) {
        while (!tokens.atEnd()) {
            take(tokens);
        }
        return tokens.peek().start();
    }

    private void take(Tokens tokens) {
        Token token = tokens.next();
        logSwitches.see(token, tokens);
        variables.see(token, tokens);
        if (token.is("COMMENT") && tokens.peek().kind() == Token.Kind.STRING) {
            tokens.next();
        } else if (token.kind() == Token.Kind.STRING) {
            noteFragment(Fragments.joined(token, tokens));
        } else if (Fragments.atConcatenation(token, tokens)) {
            noteFragment(Fragments.opening(token, tokens));
        } else if (token.isName()) {
            String name = token.value().toUpperCase(Locale.ROOT);
            changesReading |= READING.contains(name);
            if (EFFECT.contains(name) && (tokens.peek().is('=') || tokens.peek().is(':'))) {
                changedSetting = name.toLowerCase(Locale.ROOT);
                changesTimestampRule |= name.equals(TIMESTAMP_RULE);
            }
        }
    }

    private void noteFragment(Sql text) {
        noteTemporaryTable(text.tokens());
        if (Fragments.isOfInterest(text)) {
            fragments.add(text);
        }
    }
}
