package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Token.Kind;
import io.bdrproxy.policy.lex.Tokens;
import java.util.Set;

/** The pieces of grammar that all DDL shares. Whatever finds something else throws {@link NotUnderstood}. */
final class Cursor {
    /** Terms are the only part of a statement that is kept, so this bounds the memory that one can take. */
    static final int MAX_TERMS = 250_000;

    private final Tokens tokens;
    private int terms;

    Cursor(Sql sql) {
        this.tokens = sql.tokens();
    }

    Token peek() {
        return tokens.peek();
    }

    Token peek(int distance) {
        return tokens.peek(distance);
    }

    Token next() {
        return tokens.next();
    }

    boolean at(String... keywords) {
        return tokens.at(keywords);
    }

    boolean atAny(Set<String> keywords) {
        return keywords.contains(peek().keyword());
    }

    boolean atEnd() {
        return tokens.atEnd();
    }

    boolean accept(String... keywords) {
        return tokens.accept(keywords);
    }

    boolean accept(char symbol) {
        return tokens.accept(symbol);
    }

    boolean acceptOneOf(String... keywords) {
        for (String keyword : keywords) {
            if (accept(keyword)) {
                return true;
            }
        }
        return false;
    }

    void expect(String... keywords) {
        require(accept(keywords));
    }

    void expect(char symbol) {
        require(accept(symbol));
    }

    void require(boolean understood) {
        if (!understood) {
            throw notUnderstood();
        }
    }

    NotUnderstood notUnderstood() {
        return new NotUnderstood(peek());
    }

    /** The next token, which must lie inside the statement. */
    Token take() {
        require(!atEnd() && peek().kind() != Kind.UNCLOSED);
        return next();
    }

    void countTerm() {
        if (++terms > MAX_TERMS) {
            throw new NotUnderstood(Rule.TOO_LARGE, "past " + MAX_TERMS + " tokens of types and expressions");
        }
    }

    void expectEnd() {
        while (peek().is(';')) {
            next();
        }
        require(peek().kind() == Kind.END);
    }

    void skipExistenceTest() {
        if (accept("IF")) {
            accept("NOT");
            expect("EXISTS");
        }
    }

    /** MariaDB's limit on waiting for the table's lock. */
    void skipLockWait() {
        if (accept("WAIT")) {
            accept('+');
            Term.read(this);
        } else {
            accept("NOWAIT");
        }
    }

    String name() {
        require(peek().isName());
        return next().value();
    }

    /** MariaDB lets a column be written with its table and schema, or with a leading dot. */
    String columnName() {
        accept('.');
        String name = name();
        while (accept('.')) {
            name = name();
        }
        return name;
    }

    /** An option's value, after an optional equals sign. */
    String optionValue() {
        accept('=');
        require(peek().isName() || peek().kind() == Kind.STRING);
        return next().value();
    }

    /** Passes over a pair of brackets and all that they hold. */
    void skipBrackets() {
        expect('(');
        for (int depth = 1; depth > 0; ) {
            Token token = take();
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
        }
    }

    /** Passes over the rest of an item in a list. */
    void skipItem() {
        while (!atEnd() && !peek().is(',') && !peek().is(')')) {
            if (peek().is('(')) {
                skipBrackets();
            } else {
                take();
            }
        }
    }

    void skipToEnd() {
        while (!atEnd()) {
            take();
        }
    }
}
