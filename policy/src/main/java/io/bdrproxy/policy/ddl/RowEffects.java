package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Tokens;
import java.util.Optional;
import java.util.Set;

/** What DDL does to rows, as far as two sites that each run it by hand can end with different ones. */
public final class RowEffects {
    /** With one of these, an ALTER TABLE may drop rows or values, move them, or end a cascade. */
    private static final Set<String> DISPLACING =
            Words.of("DROP TRUNCATE EXCHANGE CONVERT DISCARD IMPORT RENAME CHANGE");

    /** What may be dropped or renamed with no effect on a row. */
    private static final Set<String> ROWLESS = Words.of("INDEX KEY CHECK DEFAULT");

    private RowEffects() {}

    /** Whether a write to one of its objects has another result before the statement than after it. */
    public static boolean dependsOnOrder(Sql statement, Subject subject) {
        boolean onTable = subject.type().equals(Subject.TABLE);
        if (!(onTable || subject.type().equals(Subject.DATABASE))
                || subject.modifiers().contains("INDEX")) {
            return false;
        }
        return switch (subject.verb()) {
            case "CREATE" -> statement.tokens().at("CREATE", "OR", "REPLACE");
            case "ALTER" ->
                onTable
                        && (subject.modifiers().contains("IGNORE")
                                || displaces(subject.rest().tokens()));
            default -> true;
        };
    }

    private static boolean displaces(Tokens tokens) {
        while (!tokens.atEnd()) {
            if (DISPLACING.contains(tokens.next().keyword())
                    && !ROWLESS.contains(tokens.peek().keyword())) {
                return true;
            }
        }
        return false;
    }

    /** The table whose rows get a new column with the time, a serial number or a random value. */
    public static Optional<ObjectName> filledAfresh(Subject subject) {
        boolean fills = subject.verb().equals("ALTER")
                && subject.type().equals(Subject.TABLE)
                && !subject.objects().isEmpty()
                && AdditionReader.fillsAfresh(subject.rest());
        return fills ? Optional.of(subject.objects().getLast()) : Optional.empty();
    }
}
