package io.bdrproxy.policy.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column's definition, without its comment and visibility.
 *
 * @param type the first word of the type, in upper case
 * @param shape the terms that decide which values it holds: the type, its character set, its expression, its check and
 *     its storage attributes, in their order
 * @param materialized whether a generated column is stored
 * @param constraint the rule for a key, check or foreign key that it brings
 */
record Column(
        String name,
        String type,
        List<Term> shape,
        Nullability nullability,
        @Nullable Expression defaultValue,
        boolean autoIncrement,
        boolean onUpdate,
        @Nullable Expression generation,
        boolean materialized,
        @Nullable Expression check,
        @Nullable Rule constraint) {
    enum Nullability {
        UNSTATED,
        NULL,
        NOT_NULL
    }

    boolean isTimestamp() {
        return type.equals("TIMESTAMP") && generation == null;
    }

    /** Whether the old rule for TIMESTAMP makes it NOT NULL without saying so. */
    boolean isImplicitlyRequired(SessionFacts session) {
        return isTimestamp() && nullability == Nullability.UNSTATED && !session.explicitDefaultsForTimestamp();
    }
}
