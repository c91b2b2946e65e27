package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.Set;

/**
 * Finds where the first of several statements ends. Safety does not rest on it: each part goes to the server with
 * multi-statements off, so a wrong cut is a syntax error.
 */
public final class Splitter {
    private static final Set<String> OPENERS = Set.of("BEGIN", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR");
    private static final Set<String> SIMPLE_BODIES =
            Set.of(("RETURN SELECT INSERT UPDATE DELETE REPLACE DO CALL CREATE DROP ALTER TRUNCATE RENAME SHOW PREPARE"
                            + " EXECUTE WITH LOCK GRANT REVOKE FLUSH ANALYZE OPTIMIZE")
                    .split(" "));

    /** The words after which an operand is due, so that END is a column's name. */
    private static final Set<String> BEFORE_OPERAND =
            Set.of("CASE", "WHEN", "THEN", "ELSE", "AND", "OR", "NOT", "BETWEEN", "LIKE");

    private final Tokens tokens;

    private Splitter(Sql sql) {
        this.tokens = sql.tokens();
    }

    /** The offset of the semicolon that ends the first statement, or the end of the text. */
    public static int firstEnd(Sql sql) {
        var splitter = new Splitter(sql);
        if (splitter.seekBody()) {
            // PL/SQL declares before it opens a block, so there the rest of the packet is taken for one statement.
            if (isOracle(sql)) {
                return sql.end();
            }
            splitter.skipBody(0);
        }
        return splitter.skipStatement().start();
    }

    /**
     * For a reader that meets a statement piece by piece: how many blocks are open after the text between two
     * semicolons, given how many were before it. In PL/SQL that cannot be told, and they never close.
     */
    public static int openBlocks(Sql piece, int before) {
        var splitter = new Splitter(piece);
        if (before == 0 && !splitter.seekBody()) {
            return 0;
        }
        return isOracle(piece) ? 1 : splitter.skipBody(before);
    }

    private static boolean isOracle(Sql sql) {
        return sql.dialect().server().mariaDb() && sql.dialect().hasMode("ORACLE");
    }

    /** Moves to where a compound statement could start. False if the statement has no such place. */
    private boolean seekBody() {
        tokens.accept("ADMIN", "EXPLAIN", "BDR");
        RouteReader.skipSetStatement(tokens);
        if (RouteReader.atBlock(tokens)) {
            return true;
        }
        if (!tokens.at("CREATE") && !tokens.at("ALTER")) {
            return false;
        }
        switch (RouteReader.storedProgramKind(tokens)) {
            case "" -> {
                return false;
            }
            case "EVENT" -> {
                tokens.accept("IF", "NOT", "EXISTS");
                RouteReader.name(tokens);
                RouteReader.skipPast(tokens, "DO");
            }
            case "TRIGGER" -> {
                RouteReader.skipPast(tokens, "FOR");
                tokens.accept("EACH", "ROW");
                if (tokens.accept("FOLLOWS") || tokens.accept("PRECEDES")) {
                    tokens.next();
                }
            }
            default -> skipRoutineHead();
        }
        return true;
    }

    private void skipRoutineHead() {
        tokens.accept("IF", "NOT", "EXISTS");
        RouteReader.name(tokens);
        for (int depth = 0; !tokens.atEnd(); tokens.next()) {
            Token token = tokens.peek();
            String word = token.keyword();
            if (depth == 0 && (OPENERS.contains(word) || SIMPLE_BODIES.contains(word) || token.is('='))) {
                return;
            }
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
        }
    }

    /** Counts blocks by the first word of each statement only: anywhere else, BEGIN and END may be names. */
    private int skipBody(int open) {
        int depth = open;
        while (tokens.peek().kind() != Token.Kind.END) {
            if (tokens.peek().isName() && tokens.peek(1).is(':')) {
                tokens.next();
                tokens.next();
            }
            String word = tokens.atEnd() ? "" : tokens.next().keyword();
            depth += OPENERS.contains(word) ? 1 : word.equals("END") || word.equals("UNTIL") ? -1 : 0;
            if (!skipToNestedStatement(word)) {
                if (depth <= 0) {
                    return 0;
                }
                skipStatement();
                tokens.next();
            }
        }
        return depth;
    }

    /** Whether another statement starts before the next semicolon. */
    private boolean skipToNestedStatement(String word) {
        switch (word) {
            case "BEGIN" -> tokens.accept("NOT", "ATOMIC");
            case "LOOP", "REPEAT", "ELSE" -> {}
            case "IF", "CASE", "ELSEIF", "WHEN" -> skipCondition();
            case "WHILE", "FOR" -> RouteReader.skipPast(tokens, "DO");
            case "DECLARE" -> {
                return skipHandlerHead();
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Takes tokens up to the THEN that belongs to no CASE expression. */
    private void skipCondition() {
        int cases = 0;
        for (boolean operandDue = true, inName = false; !tokens.atEnd(); ) {
            Token token = tokens.next();
            String word = inName ? "" : token.keyword();
            if (word.equals("THEN") && cases == 0) {
                return;
            }
            cases += word.equals("CASE") ? 1 : word.equals("END") && cases > 0 && !operandDue ? -1 : 0;
            operandDue = BEFORE_OPERAND.contains(word) || (token.kind() == Token.Kind.SYMBOL && !token.is(')'));
            inName = RouteReader.continuesName(token);
        }
    }

    private boolean skipHandlerHead() {
        if (!tokens.peek(1).is("HANDLER") || !tokens.peek(2).is("FOR")) {
            return false;
        }
        RouteReader.skipPast(tokens, "FOR");
        do {
            if (tokens.accept("SQLSTATE")) {
                tokens.accept("VALUE");
            }
            tokens.accept("NOT");
            tokens.next();
        } while (tokens.accept(','));
        return true;
    }

    /** Moves to the next semicolon or the end, and returns it. */
    private Token skipStatement() {
        while (!tokens.atEnd()) {
            tokens.next();
        }
        return tokens.peek();
    }
}
