package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;

/** Gives one statement its class. It holds no state, so threads may share it. */
public final class Classifier {
    private final Catalog catalog;

    public Classifier(Catalog catalog) {
        this.catalog = catalog;
    }

    public Verdict classify(Sql statement, SessionFacts session) {
        String verb = statement.tokens().peek().keyword();
        return switch (verb) {
            case "CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE" ->
                new Verdict(DdlClass.NON_REPLICABLE, verb, "it is not understood", "");
            default -> Verdict.NOT_DDL;
        };
    }
}
