package io.bdrproxy.policy.lex;

import java.util.ArrayList;
import java.util.List;

/** A cursor over a statement's tokens. It reads no further than it is asked to, and keeps only its look-ahead. */
public final class Tokens {
    private final Lexer lexer;
    private final List<Token> ahead = new ArrayList<>();

    Tokens(Sql sql) {
        this.lexer = new Lexer(sql);
    }

    public Token peek() {
        return peek(0);
    }

    public Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance);
    }

    public Token next() {
        return ahead.isEmpty() ? lexer.next() : ahead.removeFirst();
    }

    /** Whether these keywords, given in upper case, come next. */
    public boolean at(String... keywords) {
        for (int i = 0; i < keywords.length; i++) {
            if (!peek(i).is(keywords[i])) {
                return false;
            }
        }
        return true;
    }

    /** Takes these keywords if all of them come next. */
    public boolean accept(String... keywords) {
        boolean found = at(keywords);
        if (found) {
            ahead.subList(0, keywords.length).clear();
        }
        return found;
    }

    public boolean accept(char symbol) {
        boolean found = peek().is(symbol);
        if (found) {
            next();
        }
        return found;
    }

    /** Whether the statement ends here, at a semicolon or with the text. */
    public boolean atEnd() {
        return peek().kind() == Token.Kind.END || peek().is(';');
    }
}
