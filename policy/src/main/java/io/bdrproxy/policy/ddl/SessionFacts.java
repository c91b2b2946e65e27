package io.bdrproxy.policy.ddl;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What only the session that sends a statement knows. Any call may cost a query on that session. */
public interface SessionFacts {
    /** The default schema, if there is one. */
    @Nullable
    String schema();

    /** The engine of a table that is created without naming one. */
    String defaultEngine();

    boolean explicitDefaultsForTimestamp();

    /** Whether the name means a temporary table in this session. */
    boolean isTemporary(ObjectName table);

    /** The collation that the session gives text in utf8, utf8mb3 or utf8mb4; empty if there is no session to ask. */
    default Optional<String> collationOf(String characterSet) {
        return Optional.empty();
    }
}
