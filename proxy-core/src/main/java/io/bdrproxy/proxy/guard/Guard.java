package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.relay.Gate;
import io.netty.buffer.ByteBuf;
import java.util.Optional;

/** Keeps one session to the role matrix. */
public final class Guard {
    private final GuardServices services;
    private final GuardState state;

    public Guard(GuardServices services, Greeting greeting, Capabilities capabilities) {
        this.services = services;
        this.state = new GuardState(capabilities, ServerVersion.parse(greeting.version()), greeting.connectionId());
    }

    /** On the event loop; see {@link Gate#inspect}. */
    public Gate.Passage inspect(ByteBuf bytes, int frame) {
        return Triage.inspect(state, bytes, frame);
    }

    /** The session has been rebuilt on the server that sent this greeting, with the flags of its first login. */
    public void movedTo(Greeting greeting) {
        state.server = ServerVersion.parse(greeting.version());
        state.threadId = greeting.connectionId();
        state.multiStatements.serverChanged(state.capabilities.has(Capabilities.MULTI_STATEMENTS));
    }

    /** The server has dropped the session's prepared statements. */
    public void sessionWasReset() {
        state.forgetStatements();
    }

    /** Takes a diverted command. Returns whether it has been answered; if not, it is to be relayed as it came. */
    public boolean answer(Conversation conversation, byte[] command) {
        services.stats().commandInspected();
        Optional<Reply> reply;
        try {
            reply = take(conversation, new SessionProbe(conversation, state), command);
        } catch (ServerError e) {
            reply = Optional.of(Reply.of(e.packet()));
        }
        reply.ifPresent(end -> conversation.reply(end.packets()));
        return reply.isPresent();
    }

    private Optional<Reply> take(Conversation conversation, SessionProbe session, byte[] command) {
        return switch (command[0]) {
            case Command.QUERY -> new Query(services, state, conversation, session, command).run();
            case Command.STMT_PREPARE ->
                Optional.of(new BinaryCommands(services, state, conversation, session).prepare(command));
            case Command.RESET_CONNECTION -> {
                session.confirmInStep();
                Reply reply = Reply.of(conversation.relay(command));
                if (!reply.failed()) {
                    sessionWasReset();
                }
                yield Optional.of(reply);
            }
            case Command.STMT_EXECUTE, (byte) Command.STMT_BULK_EXECUTE ->
                new BinaryCommands(services, state, conversation, session).execute(command);
            default -> Optional.empty();
        };
    }
}
