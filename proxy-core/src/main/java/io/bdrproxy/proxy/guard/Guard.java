package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.hold.Turn;
import io.bdrproxy.proxy.relay.Gate;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps one session to the role matrix, and away from tables that coordinated DDL holds. */
public final class Guard {
    /** A name that is the same in every character set. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w$-]+");

    private final GuardServices services;
    private final GuardState state;
    private final Turn turn;

    public Guard(GuardServices services, Greeting greeting, Capabilities capabilities, ReplyTracker tracker) {
        this.turn = new Turn(services.writers(), tracker, capabilities);
        this.services = services;
        this.state = new GuardState(capabilities, ServerVersion.parse(greeting.version()), greeting.connectionId());
    }

    /** On the event loop; see {@link Gate#inspect}. */
    public Gate.Passage inspect(ByteBuf bytes, int frame) {
        Gate.Passage passage = Triage.inspect(state, bytes, frame);
        return passage == Gate.Passage.PASS ? turn.inspect(bytes, frame, state.schema) : passage;
    }

    /** Every reply has arrived. */
    public void idle() {
        turn.idle();
    }

    /** Whether the binary protocol's statement with this id is one of the proxy's own. */
    public boolean isAdmin(int id) {
        BinaryStatement statement = state.binary.get(id);
        return statement != null && Route.of(statement.prepared.text()) instanceof Route.Admin;
    }

    public void ended() {
        turn.ended();
    }

    /** The session has been rebuilt on the server that sent this greeting, with the flags of its first login. */
    public void movedTo(Greeting greeting) {
        state.server = ServerVersion.parse(greeting.version());
        state.threadId = greeting.connectionId();
        state.schema = null;
        state.multiStatements.serverChanged(state.capabilities.has(Capabilities.MULTI_STATEMENTS));
    }

    /** The session has begun, or begun afresh as another user. */
    public void loggedIn(LoginRequest request) {
        turn.reset();
        state.reset();
        state.schema = PLAIN_NAME.matcher(request.schema()).matches() ? request.schema() : null;
    }

    /** Takes a diverted command. Returns whether it has been answered; if not, it is to be relayed as it came. */
    public boolean answer(Conversation conversation, byte[] command) {
        services.stats().commandInspected();
        Optional<Reply> reply;
        try {
            var session = new SessionProbe(conversation, state);
            Turn.Ending ending = turn.await(conversation, command, state.schema, session::confirmInStep);
            reply = ending == Turn.Ending.ADMITTED
                    ? take(conversation, session, command)
                    : Optional.of(new HeldCommand(conversation, session, ending)
                            .end(command, () -> take(conversation, session, command)));
            session.putBack();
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
                Reply reply = session.relay(command);
                if (!reply.failed()) {
                    state.reset();
                }
                yield Optional.of(reply);
            }
            case Command.STMT_EXECUTE, (byte) Command.STMT_BULK_EXECUTE ->
                new BinaryCommands(services, state, conversation, session).execute(command);
            case Command.INIT_DB -> Optional.of(session.changeSchema(command));
            case Command.STMT_SEND_LONG_DATA -> {
                state.longDataSent(Unpooled.wrappedBuffer(command).getIntLE(1));
                yield Optional.empty();
            }
            default -> Optional.empty();
        };
    }
}
