package io.bdrproxy.proxy.switchover;

import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.ledger.Ledger;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deals with "read-only" as a command's first reply. Whether a switchover is the cause decides what the client hears. */
record ReadOnlyReply(Topology topology, Line line, @Nullable Ledger ledger, Standing standing) {
    enum Outcome {
        /** The client has had the server's error. */
        PASSED_ON,
        /** The command is back at the front of the client's inbox. */
        TO_BE_RESENT,
        /** The transaction is gone, and the client has yet to be told. */
        ROLLED_BACK,
        ROLLBACK_FAILED
    }

    /** The relay must rest until the outcome is known. */
    void settle(byte[] error, Consumer<Outcome> then) {
        byte[] resendable = takeResendable();
        // "Rolled back whole" invites a retry, so it is not said of what may have committed a part.
        boolean whole = ledger != null && !ledger.awaitsRoutine();
        line.tracker().abandon();
        Conversation.startOutlivingBackend(
                line,
                conversation -> topology.readOnlySeen().toCompletableFuture().join(),
                seen -> {
                    boolean switching = standing.isSwitching(seen);
                    if (switching && whole && standing.inTransaction()) {
                        rollBack(then);
                    } else if (switching && resendable != null && standing.isMovable()) {
                        line.legs().client().inbox().prepend(Unpooled.wrappedBuffer(resendable));
                        then.accept(Outcome.TO_BE_RESENT);
                    } else {
                        line.legs().client().send(error);
                        then.accept(Outcome.PASSED_ON);
                    }
                });
    }

    private byte @Nullable [] takeResendable() {
        ByteBuf kept = ledger == null ? null : ledger.takeResendable();
        if (kept == null) {
            return null;
        }
        byte[] frames = ByteBufUtil.getBytes(kept);
        kept.release();
        return frames;
    }

    private void rollBack(Consumer<Outcome> then) {
        Conversation.start(
                line,
                conversation -> conversation.query("ROLLBACK AND NO CHAIN NO RELEASE"),
                reply -> then.accept(ErrorPacket.is(reply.getLast()) ? Outcome.ROLLBACK_FAILED : Outcome.ROLLED_BACK));
    }
}
