package io.bdrproxy.policy.ddl;

import java.util.Set;

/** Whether an expression names a column. */
enum ColumnReferences {
    NONE,
    SOME,
    UNKNOWN;

    /** Keywords that are not reserved: {@code year} is a unit in {@code INTERVAL 1 year}, and a column by itself. */
    private static final Set<String> AMBIGUOUS = Words.of("""
            DATE DATETIME DAY END ESCAPE HOUR JSON MICROSECOND MINUTE MONTH NCHAR QUARTER SECOND SIGNED TIME TIMESTAMP
            UNKNOWN WEEK YEAR""");

    private static final Set<String> BEFORE_CHARACTER_SET = Set.of("USING", "COLLATE", "SET", "CHARSET");

    static ColumnReferences in(Expression expression) {
        boolean needsGrammar = false;
        for (int i = 0; i < expression.terms().size(); i++) {
            Term term = expression.at(i);
            if (term.isName()
                    && !expression.at(i + 1).is("(")
                    && !Functions.RESERVED.contains(term.text())
                    && !namesCharacterSet(expression, i)) {
                if (!AMBIGUOUS.contains(term.text())) {
                    return SOME;
                }
                needsGrammar = true;
            }
        }
        return needsGrammar ? ExpressionGrammar.columnsIn(expression) : NONE;
    }

    /** Whether the term is part of {@code USING x}, {@code COLLATE x}, {@code CHARACTER SET x} or {@code CHARSET x}. */
    static boolean namesCharacterSet(Expression expression, int index) {
        return introducesName(expression, index) || introducesName(expression, index - 1);
    }

    private static boolean introducesName(Expression expression, int index) {
        Term term = expression.at(index);
        // CHARSET is not reserved, but a column is never preceded by a type.
        Term previous = expression.at(index - 1);
        return (BEFORE_CHARACTER_SET.contains(term.text())
                        && (!term.is("CHARSET") || previous.is("CHAR") || previous.is(")")))
                || (term.is("CHARACTER") && expression.at(index + 1).is("SET"));
    }
}
