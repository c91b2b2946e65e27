package io.bdrproxy.proxy.switchover;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.dial.ThreadIds;
import io.bdrproxy.proxy.ledger.Ledger;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.screen.Verb;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/** Deals with the commands that count on something from an earlier server: a transaction, a thread id, some state. */
final class Aftermath {
    final LostTransaction lostTransaction;

    private final Legs legs;
    private final Capabilities capabilities;
    private final @Nullable Ledger ledger;
    private final ThreadIds threadIds;
    private final Whereabouts whereabouts;
    private final ServerVersion server;

    Aftermath(Line line, @Nullable Ledger ledger, ThreadIds threadIds, Whereabouts whereabouts, ServerVersion server) {
        this.legs = line.legs();
        this.capabilities = line.capabilities();
        this.ledger = ledger;
        this.threadIds = threadIds;
        this.whereabouts = whereabouts;
        this.server = server;
        this.lostTransaction = new LostTransaction(legs);
    }

    boolean concerns(int command, ByteBuf bytes, int frame) {
        if (lostTransaction.answers(command, bytes, frame, capabilities)) {
            return true;
        }
        if (threadIds.inUse() && Verb.ofCommand(bytes, frame, capabilities) == Verb.KILL) {
            return true;
        }
        return whereabouts.hasMoved()
                && ledger != null
                && command != Command.SLEEP
                && (ledger.needsTypes(bytes, frame) || ledger.missingFor(bytes, frame) != null);
    }

    /** Returns the command as the server is to have it, or null if it has been answered with an error. */
    byte @Nullable [] take(byte[] command) {
        if (!threadIds.inUse() && !lostTransaction.isUntold()) {
            return command;
        }
        ByteBuf frames = Frames.encode(ByteBufAllocator.DEFAULT, command, 0);
        try {
            if (lostTransaction.answers(
                    command.length == 0 ? Command.SLEEP : command[0] & 0xFF, frames, 0, capabilities)) {
                if (ledger != null) {
                    ledger.failed(command);
                }
                lostTransaction.tell();
                return null;
            }
            String missing = ledger == null ? null : ledger.missingFor(frames, 0);
            if (missing != null) {
                legs.fail(
                        ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy moved this session to a new master, but could"
                                + " not carry " + missing + ". The statement has not run; connect again"),
                        CloseCause.SWITCHOVER);
                return null;
            }
            if (Verb.ofCommand(frames, 0, capabilities) == Verb.KILL) {
                return Kills.redirect(command, capabilities, server, threadIds, whereabouts.generation());
            }
            return ledger != null && ledger.needsTypes(frames, 0) ? ledger.withTypes(command) : command;
        } finally {
            frames.release();
        }
    }
}
