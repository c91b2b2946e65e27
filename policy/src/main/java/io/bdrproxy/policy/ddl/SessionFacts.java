package io.bdrproxy.policy.ddl;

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
}
