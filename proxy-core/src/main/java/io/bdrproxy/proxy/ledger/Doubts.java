package io.bdrproxy.proxy.ledger;

import io.bdrproxy.policy.session.Effects;
import io.bdrproxy.policy.session.Trait;
import org.jspecify.annotations.Nullable;

/**
 * What a move could not carry, and few sessions ever ask for. Such a session goes on, and is closed only if it does
 * ask: it never gets a wrong answer.
 */
final class Doubts {
    boolean insertId;
    boolean lastResult;

    /** Whether a trigger may have set a user variable whose name was never seen. */
    boolean unnamedVariables;

    boolean any() {
        return insertId || lastResult || unnamedVariables;
    }

    void clear() {
        insertId = false;
        lastResult = false;
        unnamedVariables = false;
    }

    void statementRan(Effects effects) {
        lastResult = false;
        insertId &= !effects.has(Trait.SETS_INSERT_ID);
    }

    @Nullable
    String missingFor(Effects effects, Holdings holdings) {
        if (insertId && effects.has(Trait.READS_INSERT_ID)) {
            return "LAST_INSERT_ID()";
        }
        if (lastResult && effects.has(Trait.READS_LAST_RESULT)) {
            return "FOUND_ROWS() and ROW_COUNT()";
        }
        boolean unnamed = unnamedVariables
                && !effects.variablesRead().isEmpty()
                && !holdings.variables.containsAll(effects.variablesRead());
        return unnamed ? "a user variable that a trigger may have set" : null;
    }
}
