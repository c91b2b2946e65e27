package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Judgement;
import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.leg.ClientError;
import java.util.Optional;

/** The binary protocol's guarded statements: noted when they are prepared, and judged each time that they run. */
final class BinaryCommands {
    private final GuardServices services;
    private final GuardState state;
    private final Conversation conversation;
    private final SessionProbe session;

    BinaryCommands(GuardServices services, GuardState state, Conversation conversation, SessionProbe session) {
        this.services = services;
        this.state = state;
        this.conversation = conversation;
        this.session = session;
    }

    Reply prepare(byte[] command) {
        Prepared.Known prepared;
        byte[] sent = command;
        try {
            prepared = new Prepared.Known(new Sql(command, 1, command.length, session.snapshot()), session.schema());
            if (Route.of(prepared.text()) instanceof Route.Admin) {
                sent = prepareCommand(new AdminRunner(services, session).standIn(prepared.text()));
            }
        } catch (ServerError e) {
            // A prepare must fail on the server too, or "the last statement" would go on meaning an earlier one.
            conversation.tell(prepareCommand("?"));
            throw e;
        }
        Reply reply = session.relay(sent);
        if (!reply.failed()) {
            ReplyTracker tracker = conversation.tracker();
            state.binary.put(
                    tracker.preparedId(),
                    new BinaryStatement(prepared, tracker.preparedParameters(), state.capabilities));
        }
        return reply;
    }

    private static byte[] prepareCommand(String sql) {
        return new PayloadWriter().int1(Command.STMT_PREPARE).text(sql).toBytes();
    }

    /** Returns nothing if the command may be relayed as it came. */
    Optional<Reply> execute(byte[] command) {
        int id = (int) new PayloadReader(command).skip(1).fixed(4);
        boolean last = id == Command.LAST_STATEMENT;
        id = last ? conversation.tracker().preparedId() : id;
        BinaryStatement statement = state.binary.get(id);
        if (statement == null) {
            return Optional.empty();
        }
        if (last && conversation.tracker().lastPrepareFailed()) {
            // The client means the statement that could not be prepared, and the server may take it for this one.
            return Optional.of(session.error(ClientError.UNKNOWN_STATEMENT.saying(
                    "Unknown prepared statement handler: the last statement could not be prepared")));
        }
        Sql text = statement.prepared.text();
        if (Route.of(text) instanceof Route.Admin) {
            return Optional.of(new AdminRunner(services, session).run(text, true));
        }
        byte[] complete = statement.complete(command);
        Enforcer.Outcome outcome;
        try {
            Judgement judgement = services.judge().judge(statement.prepared, statement.values(complete), session);
            outcome = new Enforcer(services, state, conversation, session)
                    .enforce(judgement, text, statement.prepared.schema(), complete);
        } catch (ServerError e) {
            outcome = new Enforcer.Refused(Reply.of(e.packet()));
        }
        if (outcome instanceof Enforcer.Refused && statement.parameters > 0) {
            statement.refused();
            session.putBack();
            // The server would have dropped the long data that was sent for this execution.
            conversation.tell(
                    new PayloadWriter().int1(Command.STMT_RESET).fixed(id, 4).toBytes());
        }
        return outcome.answer()
                .or(() -> complete.length == command.length ? Optional.empty() : Optional.of(session.relay(complete)));
    }
}
