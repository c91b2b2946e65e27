package io.bdrproxy.policy.ddl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * An expression's structure, without MySQL's own operators and argument syntax, which JSqlParser rejects or misreads.
 * Every operator becomes a plus, every bracket a call and every constant a 1, so it holds none of the user's text.
 */
final class StandardExpression {
    /** Keywords that are not reserved: {@code year} is a unit in {@code INTERVAL 1 year}, and a column by itself. */
    private static final Set<String> UNITS_AND_TYPES = Words.of("""
            DATE DATETIME DAY HOUR JSON MICROSECOND MINUTE MONTH NCHAR QUARTER SECOND SIGNED SQL_TSI_DAY SQL_TSI_HOUR
            SQL_TSI_MINUTE SQL_TSI_MONTH SQL_TSI_QUARTER SQL_TSI_SECOND SQL_TSI_WEEK SQL_TSI_YEAR TIME TIMESTAMP WEEK
            YEAR""");

    private static final Set<String> UNIT_FIRST = Set.of("EXTRACT", "TIMESTAMPADD", "TIMESTAMPDIFF");
    private static final Set<String> BEFORE_CHARACTER_SET = Set.of("USING", "COLLATE", "SET");
    private static final Set<String> KEPT = Words.of("CASE ELSE INTERVAL THEN WHEN");
    private static final Set<String> OPERATORS = Words.of("AND BETWEEN DIV IN IS LIKE MOD OR REGEXP RLIKE XOR");
    private static final Set<String> DROPPED = Words.of("BINARY BOTH CHARACTER LEADING NOT TRAILING");
    private static final Set<String> OPERAND_ENDS = Words.of("1 c ) END");

    /** The parser takes this for a unit where one belongs, and for a column anywhere else. */
    private static final String AMBIGUOUS = "c";

    private final Expression expression;
    private final List<String> words = new ArrayList<>();
    private final Deque<String> calls = new ArrayDeque<>();
    private boolean namesColumnOutright;
    private int deepest;
    private int openCases;

    StandardExpression(Expression expression) {
        this.expression = expression;
        int index = 0;
        while (index < expression.terms().size()) {
            index = translate(index);
            deepest = Math.max(deepest, calls.size() + openCases);
        }
    }

    /** Whether it holds a name that can be nothing but a column. */
    boolean namesColumnOutright() {
        return namesColumnOutright;
    }

    boolean hasAmbiguousWord() {
        return words.contains(AMBIGUOUS);
    }

    int length() {
        return words.size();
    }

    int depth() {
        return deepest;
    }

    String text() {
        return String.join(" ", words);
    }

    /** Returns the index of the first term that it did not use. */
    private int translate(int index) {
        Term term = expression.at(index);
        Term next = expression.at(index + 1);
        boolean afterOperand = !words.isEmpty() && OPERAND_ENDS.contains(words.getLast());
        String call = calls.isEmpty() ? "" : calls.getFirst();
        if (term.is("AS") || (term.is(",") && call.equals("CONVERT")) || (term.is("RETURNING") && afterOperand)) {
            return endOfCall(index);
        }
        if (BEFORE_CHARACTER_SET.contains(term.text())) {
            return next.kind() == Term.Kind.SYMBOL ? index + 1 : index + 2;
        }
        if (term.kind() == Term.Kind.LITERAL
                || (UNIT_FIRST.contains(call) && expression.at(index - 1).is("("))
                || isTruthValue(index)) {
            // Adjacent strings are one literal.
            addUnless(afterOperand, "1");
        } else if (term.kind() == Term.Kind.SYMBOL) {
            symbol(index, afterOperand);
        } else if (term.kind() != Term.Kind.INTRODUCER) {
            word(term, next, afterOperand);
        }
        return index + 1;
    }

    private boolean isTruthValue(int index) {
        Term term = expression.at(index);
        boolean afterIs = expression
                .at(expression.at(index - 1).is("NOT") ? index - 2 : index - 1)
                .is("IS");
        return term.is("NULL") || term.is("TRUE") || term.is("FALSE") || (afterIs && term.is("UNKNOWN"));
    }

    private void symbol(int index, boolean afterOperand) {
        Term term = expression.at(index);
        if (term.is("(")) {
            calls.push(expression.at(index - 1).text());
            words.add("f(");
        } else if (term.is(")")) {
            calls.pop();
            words.add(")");
        } else if (term.is(",")) {
            words.add(",");
        } else if (afterOperand) {
            operator();
        }
    }

    /** The parser allows one operand in an INTERVAL, and a constant one makes no difference here. */
    private void operator() {
        if (words.size() > 1
                && words.get(words.size() - 2).equals("INTERVAL")
                && words.getLast().equals("1")) {
            words.removeLast();
        } else {
            words.add("+");
        }
    }

    private void word(Term term, Term next, boolean afterOperand) {
        String text = term.text();
        if (KEPT.contains(text) || (term.is("END") && afterOperand && openCases > 0)) {
            openCases += term.is("CASE") ? 1 : term.is("END") ? -1 : 0;
            words.add(text);
        } else if (afterOperand && (OPERATORS.contains(text) || term.is("ESCAPE") || term.is("OF"))) {
            operator();
        } else if (term.is("FROM") || term.is("FOR")) {
            addUnless(!afterOperand, ",");
        } else if (!DROPPED.contains(text) && !(afterOperand && (term.is("SOUNDS") || term.is("MEMBER")))) {
            name(term, next);
        }
    }

    private void name(Term term, Term next) {
        if (next.is("(")) {
            return;
        }
        if (UNITS_AND_TYPES.contains(term.text()) || Functions.RESERVED.contains(term.text())) {
            // Before a literal it is the literal's type.
            addUnless(next.kind() == Term.Kind.LITERAL, AMBIGUOUS);
        } else {
            namesColumnOutright = true;
        }
    }

    /** What follows the operands of CAST, CONVERT and JSON_VALUE is a type, and at most some literals. */
    private int endOfCall(int from) {
        int index = from;
        for (int depth = 0; index < expression.terms().size(); index++) {
            depth += expression.at(index).is("(") ? 1 : expression.at(index).is(")") ? -1 : 0;
            if (depth < 0) {
                break;
            }
        }
        return index;
    }

    private void addUnless(boolean leftOut, String word) {
        if (!leftOut) {
            words.add(word);
        }
    }
}
