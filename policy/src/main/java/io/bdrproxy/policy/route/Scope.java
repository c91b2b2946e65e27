package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SessionFacts;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A session's facts as a prepared statement or a routine sees them: in its own schema. */
record Scope(
        SessionFacts session, @Nullable String schema, Predicate<ObjectName> temporary, boolean timestampRuleInDoubt)
        implements SessionFacts {
    Scope(SessionFacts session, @Nullable String schema, Predicate<ObjectName> temporary) {
        this(session, schema, temporary, false);
    }

    Scope(SessionFacts session, @Nullable String schema) {
        this(session, schema, session::isTemporary);
    }

    /** Under a program that sets {@code explicit_defaults_for_timestamp}, even a rebuild must be safe with it off. */
    static SessionFacts doubtingTimestampRule(SessionFacts facts) {
        return new Scope(facts, facts.schema(), facts::isTemporary, true);
    }

    /** The object that a dotted name means; empty if it has too many parts, or needs a schema and there is none. */
    static Optional<ObjectName> resolve(List<String> name, SessionFacts facts) {
        return switch (name.size()) {
            case 1 -> Optional.ofNullable(facts.schema()).map(schema -> new ObjectName(schema, name.getFirst()));
            case 2 -> Optional.of(new ObjectName(name.getFirst(), name.getLast()));
            default -> Optional.empty();
        };
    }

    @Override
    public String defaultEngine() {
        return session.defaultEngine();
    }

    @Override
    public boolean explicitDefaultsForTimestamp() {
        return !timestampRuleInDoubt && session.explicitDefaultsForTimestamp();
    }

    @Override
    public Optional<String> collationOf(String characterSet) {
        return session.collationOf(characterSet);
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return temporary.test(table);
    }
}
