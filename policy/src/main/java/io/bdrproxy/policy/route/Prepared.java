package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import org.jspecify.annotations.Nullable;

/** A statement that was prepared and is judged when it runs. */
public sealed interface Prepared {
    /** Its text, in the dialect and the schema of the time when it was prepared. */
    record Known(Sql text, @Nullable String schema) implements Prepared {}

    /** It may be DDL, but its text could not be seen. */
    record Opaque() implements Prepared {}
}
