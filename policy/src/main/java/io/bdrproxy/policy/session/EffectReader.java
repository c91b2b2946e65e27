package io.bdrproxy.policy.session;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.policy.route.Splitter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the {@link Effects} of one packet's statements. */
final class EffectReader {
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final Set<String> variables = new HashSet<>();
    private final Set<String> variablesRead = new HashSet<>();
    private final Set<String> assigned = new HashSet<>();
    private final List<Change> changes = new ArrayList<>();

    Effects read(Sql statements) {
        int count = 0;
        for (int start = statements.start(); start < statements.end(); ) {
            Sql rest = statements.slice(start, statements.end());
            int end = Splitter.firstEnd(rest);
            if (!rest.tokens().atEnd()) {
                statement(rest.upTo(end));
                count++;
            }
            start = end + 1;
        }
        if (count > 1) {
            traits.add(Trait.SEVERAL);
            traits.remove(Trait.SINGLE_WRITE);
        }
        variablesRead.removeAll(assigned);
        return new Effects(traits, variables, variablesRead, changes);
    }

    private void statement(Sql sql) {
        boolean assigns = mentions(sql.tokens());
        switch (Route.of(sql).core()) {
            case Route.Direct(Sql statement) -> direct(statement, assigns);
            case Route.Prepare prepare -> changes.add(new Change.Prepare(lower(prepare.name())));
            case Route.Execute(String name) -> changes.add(new Change.Execute(lower(name)));
            case Route.Deallocate(String name) -> changes.add(new Change.Deallocate(lower(name)));
            case Route.Event event -> {}
            default -> traits.addAll(Set.of(Trait.RUNS_ROUTINE, Trait.WRITES));
        }
    }

    private void direct(Sql sql, boolean assigns) {
        Tokens tokens = sql.tokens();
        String verb = tokens.next().keyword();
        if (assigns && !verb.equals("SET")) {
            traits.add(Trait.COMPUTES_VARIABLE);
        }
        switch (verb) {
            case "INSERT", "UPDATE", "DELETE", "REPLACE" -> traits.addAll(Effects.SINGLE_WRITE.traits());
            case "LOAD" -> traits.addAll(Set.of(Trait.WRITES, Trait.COMPUTES_VARIABLE));
            case "SET" -> new SetReader(sql, tokens, traits, changes).read();
            case "USE" -> changes.add(new Change.Use(sql));
            case "LOCK", "UNLOCK" ->
                changes.add(new Change.Hold(
                        tokens.at("INSTANCE") ? "an instance lock" : "table locks", verb.equals("LOCK")));
            case "XA" -> xa(tokens.next().keyword());
            case "FLUSH" -> flush(tokens);
            case "HANDLER", "BACKUP" -> changes.add(new Change.Hold("what " + verb + " opened", true));
            case "CREATE" -> create(tokens);
            case "DROP" -> drop(tokens);
            case "ALTER", "RENAME" -> changes.add(new Change.RenameTable());
            default -> {}
        }
    }

    /** A prepared transaction outlives its session, so nobody may say that it was rolled back. */
    private void xa(String step) {
        if (step.matches("PREPARE|COMMIT|ROLLBACK")) {
            changes.add(new Change.Hold("a prepared XA transaction", step.equals("PREPARE")));
        }
    }

    private void flush(Tokens tokens) {
        while (!tokens.atEnd()) {
            if (tokens.accept("READ", "LOCK") || tokens.accept("FOR", "EXPORT")) {
                changes.add(new Change.Hold("table locks", true));
            } else {
                tokens.next();
            }
        }
    }

    private void create(Tokens tokens) {
        tokens.accept("OR", "REPLACE");
        boolean temporary = tokens.accept("TEMPORARY");
        if (tokens.accept("TABLE") || tokens.accept("SEQUENCE")) {
            tokens.accept("IF", "NOT", "EXISTS");
            changes.add(new Change.CreateTable(name(tokens), temporary));
        }
    }

    private void drop(Tokens tokens) {
        tokens.accept("TEMPORARY");
        if (tokens.accept("TABLE") || tokens.accept("TABLES")) {
            tokens.accept("IF", "EXISTS");
            do {
                changes.add(new Change.DropTable(name(tokens)));
            } while (tokens.accept(','));
        }
    }

    private static String name(Tokens tokens) {
        String name = tokens.next().value();
        return tokens.accept('.') ? name + "\0" + tokens.next().value() : name;
    }

    /** Notes the variables and functions that a statement names. Returns whether it assigns a user variable. */
    private boolean mentions(Tokens tokens) {
        Token first = tokens.peek();
        boolean assigns = false;
        boolean into = first.is("LOAD");
        int depth = 0;
        for (Token previous = first; tokens.peek().kind() != Token.Kind.END; ) {
            Token token = tokens.next();
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
            into |= token.is("INTO") && tokens.peek().is('@');
            into &= !token.is("FROM");
            if (token.is('@') && tokens.accept('@')) {
                if (tokens.peek(tokens.peek(1).is('.') ? 2 : 0).is("IDENTITY")) {
                    traits.add(Trait.READS_INSERT_ID);
                }
            } else if (token.is('@') && !isAccountHost(previous, token)) {
                String name = variableName(tokens);
                boolean listed = depth == 0 && (previous.is("SET") || previous.is(',') || previous.is("DIAGNOSTICS"));
                boolean target = into
                        || tokens.peek().is(':')
                        || (listed
                                && (first.is("SET") || first.is("GET"))
                                && tokens.peek().is('='));
                variables.add(name);
                // A routine's argument is taken for an OUT parameter.
                (target || first.is("CALL") ? assigned : variablesRead).add(name);
                assigns |= target;
            } else {
                function(token, tokens);
            }
            previous = token;
        }
        return assigns;
    }

    private static boolean isAccountHost(Token previous, Token at) {
        boolean keyword = previous.is("SELECT") || previous.is("INTO") || previous.is("SET");
        return previous.end() == at.start() && previous.kind() != Token.Kind.SYMBOL && !keyword;
    }

    /** A bare name may hold dots. */
    static String variableName(Tokens tokens) {
        Token last = tokens.next();
        var name = new StringBuilder(last.value());
        while (tokens.peek().start() == last.end()
                && (tokens.peek().is('.') || (last.is('.') && tokens.peek().kind() == Token.Kind.WORD))) {
            last = tokens.next();
            name.append(last.value());
        }
        return lower(name.toString());
    }

    private void function(Token word, Tokens tokens) {
        if (word.is("LAST_INSERT_ID")) {
            boolean hasArgument = tokens.peek().is('(') && !tokens.peek(1).is(')');
            traits.add(hasArgument || tokens.peek().is('=') ? Trait.SETS_INSERT_ID : Trait.READS_INSERT_ID);
        } else if (word.is("GET_LOCK") && tokens.peek().is('(')) {
            traits.add(Trait.TAKES_NAMED_LOCK);
        } else if ((word.is("FOUND_ROWS") || word.is("ROW_COUNT"))
                && tokens.peek().is('(')) {
            traits.add(Trait.READS_LAST_RESULT);
        }
    }

    static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
