package io.bdrproxy.policy.ddl;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTreeConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.TokenMgrException;

/**
 * Tells a keyword from a column of the same name, with JSqlParser. No other class mentions that library, so it is
 * loaded only for the rare default that needs it.
 */
final class ExpressionGrammar {
    static final int MAX_TERMS = 400;

    /** The parser backtracks, so its time grows steeply with nesting. */
    static final int MAX_DEPTH = 8;

    private ExpressionGrammar() {}

    static ColumnReferences columnsIn(StandardExpression expression) {
        if (expression.length() > MAX_TERMS || expression.depth() > MAX_DEPTH) {
            return ColumnReferences.UNKNOWN;
        }
        CCJSqlParser parser = CCJSqlParserUtil.newParser(expression.text()).withAllowComplexParsing(false);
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

    private static boolean hasColumn(Node root) {
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (node.getId() == CCJSqlParserTreeConstants.JJTCOLUMN) {
                return true;
            }
            for (int i = 0; i < node.jjtGetNumChildren(); i++) {
                pending.push(node.jjtGetChild(i));
            }
        }
        return false;
    }
}
