package io.bdrproxy.policy.session;

import io.bdrproxy.policy.lex.Sql;
import java.util.List;
import java.util.Set;

/**
 * What some SQL may do to its session.
 *
 * @param variables the user variables that it names, in lower case
 * @param variablesRead those among them that it reads and does not itself set
 */
public record Effects(Set<Trait> traits, Set<String> variables, Set<String> variablesRead, List<Change> changes) {
    public static final Effects NONE = new Effects(Set.of(), Set.of(), Set.of(), List.of());
    public static final Effects SINGLE_WRITE =
            new Effects(Set.of(Trait.SINGLE_WRITE, Trait.WRITES), Set.of(), Set.of(), List.of());

    public static Effects of(Sql statements) {
        return new EffectReader().read(statements);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }
}
