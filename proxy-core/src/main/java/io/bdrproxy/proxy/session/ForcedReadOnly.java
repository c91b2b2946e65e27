package io.bdrproxy.proxy.session;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.proxy.conversation.Conversation;
import java.util.Set;

/**
 * Makes a confined session read-only, since only the server can tell that a SELECT calls a function which writes. The
 * session gets its own access mode back afterwards.
 */
final class ForcedReadOnly {
    private static final Set<String> ACCESS_MODE = Set.of("READ", "TRANSACTION_READ_ONLY", "TX_READ_ONLY");
    private static final Set<String> REACHES_DATA = Set.of("FROM", "TABLE", "FOR");

    /** Whether the session is read-only against its own choice. */
    private boolean forced;

    boolean isForced() {
        return forced;
    }

    /** The server is told each time, since the last command may have changed the mode. */
    void impose(Conversation conversation, ServerVersion server) {
        String own = server.mariaDb() ? "@@session.tx_read_only" : "@@session.transaction_read_only";
        forced = forced || conversation.select(own + " + 0").text(0).equals("0");
        conversation.query("SET SESSION TRANSACTION READ ONLY");
    }

    void lift(Conversation conversation) {
        if (forced) {
            forced = false;
            conversation.query("SET SESSION TRANSACTION READ WRITE");
        }
    }

    /**
     * Whether this is one statement that sets or reads the access mode, as drivers send, and can call nothing. It runs in
     * the session's own mode.
     */
    static boolean isAboutMode(Sql command) {
        Tokens tokens = command.tokens();
        if (!tokens.accept("SET") && !tokens.accept("SELECT")) {
            return false;
        }
        boolean named = false;
        while (!tokens.atEnd()) {
            Token token = tokens.next();
            if (token.is('(') || REACHES_DATA.contains(token.keyword())) {
                return false;
            }
            named |= ACCESS_MODE.contains(token.keyword());
        }
        tokens.accept(';');
        return named && tokens.peek().kind() == Token.Kind.END;
    }
}
