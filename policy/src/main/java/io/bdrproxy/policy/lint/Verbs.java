package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Route;
import java.util.Set;

/** Tells a statement from text that no server would run, which the classifier takes for harmless. */
public final class Verbs {
    private static final Set<String> KNOWN = Set.of("""
            ADMIN ALTER ANALYZE BACKUP BEGIN BINLOG CACHE CALL CHANGE CHECK CHECKSUM CLONE COMMIT CREATE DEALLOCATE
            DELETE DESC DESCRIBE DO DROP EXECUTE EXPLAIN FLUSH GET GRANT HANDLER HELP IMPORT INSERT INSTALL KILL LOAD
            LOCK OPTIMIZE PREPARE PURGE RELEASE RENAME REPAIR REPLACE RESET RESIGNAL RESTART REVOKE ROLLBACK SAVEPOINT
            SELECT SET SHOW SHUTDOWN SIGNAL START STOP TABLE TRUNCATE UNINSTALL UNLOCK UPDATE USE VALUES WITH XA""".split("\\s+", -1));

    private Verbs() {}

    /** Whether the dialect's server has a statement that starts so. An empty one, or a placeholder, may be any. */
    public static boolean startsStatement(Sql text) {
        Token first = text.tokens().peek();
        if (isOnlyMariaDbs(text)) {
            return text.dialect().server().mariaDb();
        }
        return text.tokens().atEnd()
                || first.is('(')
                || KNOWN.contains(first.keyword())
                || Placeholders.standIn(first.keyword()).isPresent();
    }

    public static boolean isOnlyMariaDbs(Sql text) {
        Tokens tokens = text.tokens();
        if (tokens.peek().is('<')) {
            return tokens.peek(1).is('<') && tokens.peek(2).isName();
        }
        Route route = Route.of(text.in(new Dialect.Fixed(
                new ServerVersion(true, text.dialect().server().id()),
                text.dialect().sqlMode(),
                text.dialect().characterSet())));
        return route instanceof Route.Block
                || route instanceof Route.Overriding
                || route.core() instanceof Route.ExecuteImmediate;
    }
}
