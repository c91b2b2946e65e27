package io.bdrproxy.policy.ddl;

/** Whether an expression names a column. */
enum ColumnReferences {
    NONE,
    SOME,
    UNKNOWN;

    static ColumnReferences in(Expression expression) {
        var standard = new StandardExpression(expression);
        if (standard.namesColumnOutright()) {
            return SOME;
        }
        return standard.hasAmbiguousWord() ? ExpressionGrammar.columnsIn(standard) : NONE;
    }
}
