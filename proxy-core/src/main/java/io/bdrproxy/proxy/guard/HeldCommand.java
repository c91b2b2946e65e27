package io.bdrproxy.proxy.guard;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.hold.Turn;
import io.bdrproxy.proxy.leg.ClientError;
import java.util.Optional;
import java.util.function.Supplier;

/** A command that waited for a hold, and may wait no longer. It gets the error that a wait for a lock would give. */
final class HeldCommand {
    private final Conversation conversation;
    private final SessionProbe session;
    private final Turn.Ending ending;

    HeldCommand(Conversation conversation, SessionProbe session, Turn.Ending ending) {
        this.conversation = conversation;
        this.session = session;
        this.ending = ending;
    }

    /**
     * An execution is sent all the same, since the server must learn its parameters' types. The fence fails it, unless
     * the hold has just ended or never concerned it.
     */
    Reply end(byte[] command, Supplier<Optional<Reply>> take) {
        if (command[0] != Command.QUERY) {
            Reply reply = take.get().orElseGet(() -> session.relay(command));
            if (!reply.failed() || ErrorPacket.parse(reply.packets().getLast()).code() != Fences.ERROR) {
                return reply;
            }
        }
        if (ending == Turn.Ending.DEADLOCKED) {
            conversation.tell(QueryAttributes.query(
                    "ROLLBACK AND NO CHAIN NO RELEASE".getBytes(US_ASCII), conversation.capabilities()));
        }
        return session.error(
                switch (ending) {
                    case DEADLOCKED ->
                        ClientError.TRANSACTION_LOST.saying(
                                "Deadlock found when trying to get lock; try restarting transaction (it waited for coordinated DDL that may need its locks)");
                    case TIMED_OUT ->
                        ClientError.LOCK_WAIT_TIMEOUT.saying(
                                "Lock wait timeout exceeded; try restarting transaction (coordinated DDL holds the table: see ADMIN SHOW BDR DDL)");
                    case KILLED, ADMITTED -> ClientError.interrupted();
                });
    }
}
