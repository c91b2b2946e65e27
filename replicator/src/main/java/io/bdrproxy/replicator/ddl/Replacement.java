package io.bdrproxy.replicator.ddl;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Splitter;
import io.bdrproxy.replicator.Stop;
import java.util.ArrayList;
import java.util.List;

/** The SQL that an operator gives in place of a transaction. */
public final class Replacement {
    private Replacement() {}

    /**
     * Its statements, without their semicolons. The body of a routine stays whole, and needs no DELIMITER.
     *
     * @param sqlMode the one in which DDL runs. Writes run in the link's own, and so are read in that
     */
    public static List<Sql> split(String sql, ServerVersion server, String sqlMode) throws Stop {
        Sql whole = Sql.of(sql, new Dialect.Fixed(server, sqlMode, CharacterSet.UTF8MB4));
        List<Sql> statements = new ArrayList<>();
        for (int start = 0; start < whole.end(); ) {
            Sql rest = whole.slice(start, whole.end());
            if (isRowWrite(rest)) {
                rest = rest.in(new Dialect.Fixed(server, "", CharacterSet.UTF8MB4));
            }
            int end = Splitter.firstEnd(rest);
            requireClosed(rest.upTo(end));
            if (!rest.tokens().atEnd()) {
                statements.add(rest.upTo(end));
            }
            start = end + 1;
        }
        if (statements.isEmpty()) {
            throw new Stop("the replacement holds no statement. To apply nothing, use ADMIN SKIP BDR LINK");
        }
        return statements;
    }

    public static boolean isRowWrite(Sql sql) {
        return List.of("INSERT", "UPDATE", "DELETE", "REPLACE")
                .contains(sql.tokens().peek().keyword());
    }

    /** Otherwise the statements before the fault would run, and the rest be cut in the wrong places. */
    private static void requireClosed(Sql sql) throws Stop {
        Tokens tokens = sql.tokens();
        for (Token token = tokens.next(); token.kind() != Token.Kind.END; token = tokens.next()) {
            if (token.kind() == Token.Kind.UNCLOSED) {
                throw new Stop("the replacement has a quote or a comment that opens at byte " + (token.start() + 1)
                        + " and never closes. Correct it, and send ADMIN REPLACE BDR LINK again");
            }
        }
    }
}
