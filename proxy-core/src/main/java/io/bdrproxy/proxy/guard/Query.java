package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Splitter;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.screen.Screen;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Runs a COM_QUERY one statement at a time, each judged after the one before it has had its effect. */
final class Query {
    /** After these, the session's settings are taken to be unchanged, for as long as nothing guarded follows. */
    private static final Set<String> NEUTRAL = Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "REPLACE");

    private final GuardState state;
    private final Conversation conversation;
    private final SessionProbe session;
    private final Statements statements;
    private final byte[] command;
    private final ByteBuf bytes;
    private final int sqlStart;
    private final int sqlEnd;

    Query(GuardServices services, GuardState state, Conversation conversation, SessionProbe session, byte[] command) {
        this.state = state;
        this.conversation = conversation;
        this.session = session;
        this.statements = new Statements(services, state, conversation, session, this::asCommand);
        this.command = command;
        this.bytes = Unpooled.wrappedBuffer(command);
        this.sqlStart = Triage.sqlStart(state, bytes);
        this.sqlEnd = Screen.trimmedEnd(bytes, sqlStart, command.length);
    }

    /** Returns the end of the reply, or nothing if the command may be relayed as it came. */
    Optional<Reply> run() {
        boolean mariaDb = state.server.mariaDb();
        if (!startsGuarded(sqlStart)
                && Screen.afterSemicolons(bytes, sqlStart, command.length, false, mariaDb) != Screen.Finding.GUARDED) {
            state.multiStatements.restore(conversation);
            return Optional.empty();
        }
        for (int start = sqlStart; ; ) {
            Sql statement = statementAt(start);
            boolean last = statement.end() == command.length;
            boolean guarded = startsGuarded(start);
            conversation.setMoreFollows(!last);
            if (Screen.semicolon(bytes, start, Math.min(statement.end(), sqlEnd)) >= 0) {
                state.multiStatements.switchOff(conversation, session);
            }
            Optional<Reply> answer = guarded ? statements.take(statement) : Optional.empty();
            if (last && start == sqlStart) {
                return answer;
            }
            boolean neutral =
                    !guarded && NEUTRAL.contains(statement.tokens().peek().keyword());
            Reply reply = answer.orElseGet(() -> statements.relay(statement));
            if (last || reply.failed()) {
                return Optional.of(reply);
            }

            conversation.reply(reply.packets());
            start = statement.end() + 1;
            if (!neutral || startsGuarded(start)) {
                session.forget();
            }
        }
    }

    private Sql statementAt(int start) {
        var rest = new Sql(command, start, command.length, session);
        boolean several = state.multiStatements.allowedToClient() && Screen.semicolon(bytes, start, sqlEnd) >= 0;
        int end = several ? Splitter.firstEnd(rest) : command.length;
        return end >= sqlEnd ? rest : rest.upTo(end);
    }

    private boolean startsGuarded(int start) {
        return Screen.startsGuarded(bytes, start, command.length, false, state.server.mariaDb());
    }

    private byte[] asCommand(Sql sql) {
        byte[] text = sql.toBytes();
        byte[] wrapped = Arrays.copyOf(command, sqlStart + text.length);
        System.arraycopy(text, 0, wrapped, sqlStart, text.length);
        return wrapped;
    }
}
