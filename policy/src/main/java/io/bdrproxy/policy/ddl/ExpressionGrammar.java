package io.bdrproxy.policy.ddl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTreeConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.TokenMgrException;

/**
 * Tells a keyword from a column of the same name, with JSqlParser. No other class mentions that library, so it is
 * loaded only for the rare default that needs it. It sees keywords and operators, and none of the user's text.
 */
final class ExpressionGrammar {
    static final int MAX_TERMS = 400;

    /** The parser backtracks, so its time grows steeply with nesting. */
    static final int MAX_DEPTH = 8;

    private static final Set<String> OWN_SYNTAX =
            Words.of("CAST CONVERT DATETIME EXTRACT NCHAR POSITION SUBSTRING TIME TRIM");
    private static final Set<String> UNIT_FIRST = Set.of("TIMESTAMPADD", "TIMESTAMPDIFF");

    private ExpressionGrammar() {}

    static ColumnReferences columnsIn(Expression expression) {
        if (expression.terms().size() > MAX_TERMS || depth(expression) > MAX_DEPTH) {
            return ColumnReferences.UNKNOWN;
        }
        CCJSqlParser parser = CCJSqlParserUtil.newParser(normalize(expression)).withAllowComplexParsing(false);
        try {
            parser.Expression();
        } catch (ParseException | TokenMgrException e) {
            return ColumnReferences.UNKNOWN;
        }
        if (parser.getNextToken().kind != CCJSqlParserConstants.EOF) {
            return ColumnReferences.UNKNOWN;
        }
        return hasColumn(parser.getASTRoot()) ? ColumnReferences.SOME : ColumnReferences.NONE;
    }

    private static int depth(Expression expression) {
        int depth = 0;
        int deepest = 0;
        for (Term term : expression.terms()) {
            depth += term.is("(") || term.is("CASE") ? 1 : term.is(")") || term.is("END") ? -1 : 0;
            deepest = Math.max(deepest, depth);
        }
        return deepest;
    }

    private static String normalize(Expression expression) {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < expression.terms().size(); i++) {
            Term term = expression.at(i);
            if (term.kind() == Term.Kind.INTRODUCER || ColumnReferences.namesCharacterSet(expression, i)) {
                continue;
            }
            if (term.kind() == Term.Kind.LITERAL
                    || UNIT_FIRST.contains(expression.at(i - 2).text())) {
                words.add("'1'");
            } else if (term.isName()
                    && expression.at(i + 1).is("(")
                    && !OWN_SYNTAX.contains(term.text())
                    && !Functions.RESERVED.contains(term.text())) {
                words.add("f");
            } else {
                words.add(term.text());
            }
        }
        return String.join(" ", words);
    }

    private static boolean hasColumn(Node root) {
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            // The parser takes a lone YEAR or DAY for a unit, where the servers see a column.
            if (node.getId() == CCJSqlParserTreeConstants.JJTCOLUMN
                    || node.jjtGetValue() instanceof DateUnitExpression) {
                return true;
            }
            for (int i = 0; i < node.jjtGetNumChildren(); i++) {
                pending.push(node.jjtGetChild(i));
            }
        }
        return false;
    }
}
