package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

    /** Whether the verdict is also given for a table that cannot be found, and might have been another if it could. */
    public static boolean restsOnTheTable(Verdict verdict) {
        return isOneOf(
                verdict,
                Rule.REDEFINE_COLUMN,
                Rule.DROP_CONSTRAINT,
                Rule.CHANGE_ENGINE,
                Rule.TO_INNODB,
                Rule.LIKE_SOURCE);
    }

    /** Whether a name that stands in for unknown text may alone have caused the verdict. */
    public static boolean restsOnEveryWord(Verdict verdict) {
        return restsOnTheTable(verdict)
                || isOneOf(verdict, Rule.NOT_UNDERSTOOD, Rule.OTHER_ENGINE, Rule.DEFAULT_FROM_COLUMN);
    }

    private static boolean isOneOf(Verdict verdict, Rule... rules) {
        return Stream.of(rules).anyMatch(rule -> rule.on("").reason().equals(verdict.reason()));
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
