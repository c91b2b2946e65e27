package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Does to a session what a statement does to its schema and its variables. */
final class Assignments {
    private static final Set<String> SCOPES = Set.of("GLOBAL", "PERSIST", "PERSIST_ONLY", "SESSION", "LOCAL");

    private final ScriptSession session;
    private final Tokens tokens;
    private final List<String> unknown = new ArrayList<>();

    private Assignments(Sql statement, ScriptSession session) {
        this.session = session;
        this.tokens = statement.tokens();
    }

    /** Returns the settings that bear on verdicts and were given a value that cannot be told. */
    static List<String> apply(Sql statement, ScriptSession session) {
        var assignments = new Assignments(statement, session);
        switch (assignments.tokens.next().keyword()) {
            case "USE" -> session.use(assignments.tokens.next().value());
            case "SET" -> assignments.set();
            case "SELECT", "DO", "WITH" -> assignments.query();
            default -> {}
        }
        return assignments.unknown;
    }

    private void set() {
        boolean ofSession = true;
        do {
            if (SCOPES.contains(tokens.peek().keyword())) {
                ofSession = tokens.at("SESSION") || tokens.at("LOCAL");
                tokens.next();
            }
            if (tokens.accept("NAMES") || tokens.accept("CHARSET") || tokens.accept("CHARACTER", "SET")) {
                assign("@@character_set_client", setting());
            } else {
                String name = tokens.accept('@')
                        ? Values.variable(tokens)
                        : (ofSession ? "@@" : "@@global.")
                                + tokens.next().value().toLowerCase(Locale.ROOT);
                tokens.accept(':');
                if (tokens.accept('=')) {
                    assign(name, name.startsWith("@@") ? setting() : value());
                }
            }
            while (!tokens.atEnd() && !tokens.peek().is(',')) {
                tokens.next();
            }
        } while (tokens.accept(','));
    }

    /** A setting's value may be a bare word. */
    private List<String> setting() {
        return tokens.peek().isName()
                        && !tokens.peek(1).is('(')
                        && tokens.peek(1).kind() != Token.Kind.STRING
                        && !tokens.at("CASE")
                ? List.of(tokens.next().value())
                : value();
    }

    /** Of the variables after INTO, only the first gets a value that is worked out. */
    private void query() {
        List<String> item = tokens.peek().is('@') ? Values.UNKNOWN : value();
        boolean inInto = false;
        while (!tokens.atEnd()) {
            Token token = tokens.next();
            if (token.is('@')) {
                String name = Values.variable(tokens);
                if (inInto) {
                    assign(name, item);
                    item = Values.UNKNOWN;
                } else if (tokens.accept(':') && tokens.accept('=')) {
                    assign(name, value());
                }
            } else {
                inInto = token.is("INTO") || (inInto && token.is(','));
            }
        }
    }

    private List<String> value() {
        return new Values(tokens, session).read();
    }

    private void assign(String name, List<String> values) {
        if (!session.assign(name, values)) {
            unknown.add(name.replace("@@", ""));
        }
    }
}
