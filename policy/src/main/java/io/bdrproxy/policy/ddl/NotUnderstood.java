package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;

/** The statement left the grammar that we know. The message names the place, and never quotes a string. */
final class NotUnderstood extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Rule rule;

    NotUnderstood(Token at) {
        this(Rule.NOT_UNDERSTOOD, describe(at));
    }

    NotUnderstood(Rule rule, String place) {
        super(place, null, false, false);
        this.rule = rule;
    }

    Verdict verdict(String verb) {
        return rule.on(verb + " ... " + getMessage());
    }

    private static String describe(Token token) {
        return switch (token.kind()) {
            case WORD, QUOTED_NAME, SYMBOL -> "at " + token.text();
            case STRING, FOREIGN_CODE -> "at a string";
            case UNCLOSED -> "at an unclosed quote or comment";
            case END -> "at its end";
        };
    }
}
