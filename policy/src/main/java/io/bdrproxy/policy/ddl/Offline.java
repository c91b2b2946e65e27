package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The session and the server of a statement that has been logged, for a reader who can ask neither. A log of rows holds
 * nothing about temporary tables, and links carry only InnoDB.
 *
 * @param defaultSchema empty for none
 */
public record Offline(String defaultSchema, boolean explicitDefaultsForTimestamp) implements SessionFacts, Catalog {
    /** No column can have this name, so every question about one is answered with no. */
    private static final Description SOME_TABLE = new Description("CREATE TABLE t (`` INT) ENGINE=InnoDB", Map.of());

    public Offline(String defaultSchema) {
        this(defaultSchema, true);
    }

    /** Whether roles govern the statement is right. Which managed class it has may not be. */
    public Verdict classify(Sql statement) {
        return new Classifier(this).classify(statement, this);
    }

    Scope scope(Sql statement) {
        return new Scope(statement.dialect(), this, this);
    }

    @Override
    public @Nullable String schema() {
        return defaultSchema.isEmpty() ? null : defaultSchema;
    }

    @Override
    public String defaultEngine() {
        return "InnoDB";
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return false;
    }

    @Override
    public boolean hasTable(ObjectName table) {
        return true;
    }

    @Override
    public Optional<Description> describe(ObjectName table) {
        return Optional.of(SOME_TABLE);
    }

    @Override
    public Optional<Description> tryOut(String definition, String sqlMode) {
        return Optional.empty();
    }

    @Override
    public boolean ignoresLetterCase() {
        return false;
    }

    /** With no schema, a bare name can mean no stored function. */
    @Override
    public boolean hasLoadableFunction(String name) {
        return defaultSchema.isEmpty();
    }
}
