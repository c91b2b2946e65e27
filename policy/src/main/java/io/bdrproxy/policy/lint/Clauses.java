package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Source;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the clauses that verdicts speak of. */
final class Clauses {
    private Clauses() {}

    /**
     * One clause of an ALTER TABLE.
     *
     * @param written the clause where it stands
     * @param alone a statement with this clause and no other
     */
    record Clause(Sql written, Sql alone) {}

    /** None unless the statement is an ALTER TABLE. Each column of an ADD with brackets counts as a clause. */
    static List<Clause> of(Sql statement, Subject subject) {
        List<Clause> clauses = new ArrayList<>();
        if (!subject.verb().equals("ALTER")
                || !subject.type().equals(Subject.TABLE)
                || subject.objects().isEmpty()) {
            return clauses;
        }
        String head = "ALTER " + subject.modifiers() + " TABLE "
                + subject.objects().getFirst().quoted() + " ";
        Tokens tokens = subject.rest().tokens();
        do {
            if (tokens.at("ADD")
                    && tokens.peek(tokens.peek(1).is("COLUMN") ? 2 : 1).is('(')) {
                tokens.next();
                tokens.accept("COLUMN");
                tokens.next();
                do {
                    take(head + "ADD ", tokens).ifPresent(clauses::add);
                } while (tokens.accept(','));
                tokens.accept(')');
            }
            take(head, tokens).ifPresent(clauses::add);
        } while (tokens.accept(','));
        return clauses;
    }

    private static Optional<Clause> take(String head, Tokens tokens) {
        Token first = tokens.peek();
        Token last = null;
        // The commas after these separate partitions and columns.
        boolean toTheEnd = tokens.peek(1).is("PARTITION") || tokens.at("ORDER", "BY");
        for (int depth = 0;
                !tokens.atEnd()
                        && (depth > 0
                                || toTheEnd
                                || !(tokens.peek().is(',') || tokens.peek().is(')'))); ) {
            last = tokens.next();
            depth += last.is('(') ? 1 : last.is(')') ? -1 : 0;
        }
        if (last == null) {
            return Optional.empty();
        }
        Dialect dialect = first.source().dialect();
        var alone = new ByteArrayOutputStream();
        alone.writeBytes(Sql.of(head, dialect).toBytes());
        alone.writeBytes(new Source(first, last).expression());
        return Optional.of(
                new Clause(first.through(last.end()), new Sql(alone.toByteArray(), 0, alone.size(), dialect)));
    }

    /** The text from the word that a verdict names after its dots, as in {@code CREATE TABLE t ... ENGINE}. */
    static Sql atFault(Sql text, Verdict verdict) {
        String word = verdict.clause().substring(verdict.clause().lastIndexOf(' ') + 1);
        Tokens tokens = text.tokens();
        Token first = tokens.peek();
        for (int depth = 0; verdict.clause().contains(" ... ") && !tokens.atEnd(); ) {
            Token token = tokens.next();
            if (depth == 0 && token.isName() && token.text().equalsIgnoreCase(word)) {
                return token.through(text.end());
            }
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
        }
        return first.through(text.end());
    }
}
