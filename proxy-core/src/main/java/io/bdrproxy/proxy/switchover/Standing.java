package io.bdrproxy.proxy.switchover;

import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.ledger.Ledger;
import io.bdrproxy.proxy.relay.Relay;
import io.bdrproxy.proxy.screen.Verb;
import io.bdrproxy.proxy.switchover.Course.Activity;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** What is true of a session at this moment, as far as {@link Course} needs to know. */
final class Standing {
    private final Switchovers shared;
    private final Line line;
    private final Relay relay;
    private final @Nullable Ledger ledger;
    private final Whereabouts whereabouts;
    private Identity identity;

    Standing(
            Switchovers shared,
            Line line,
            Relay relay,
            @Nullable Ledger ledger,
            Whereabouts whereabouts,
            Identity identity) {
        this.shared = shared;
        this.line = line;
        this.relay = relay;
        this.ledger = ledger;
        this.whereabouts = whereabouts;
        this.identity = identity;
    }

    Identity identity() {
        return identity;
    }

    void userChanged(String user) {
        identity = new Identity(identity.handshake(), identity.request(), user);
    }

    /** Whether another server has been taken into use since the session's. */
    boolean isReplaced(Snapshot now) {
        return now.generation() != whereabouts.generation();
    }

    /** Whether the session's server is no longer simply the master. */
    boolean isSwitching(Snapshot now) {
        return now.access() != Access.OPEN || isReplaced(now);
    }

    Activity activity() {
        if (relay.hasOpenCommand()) {
            return Activity.COMMAND;
        }
        return inTransaction() || (ledger != null && ledger.isMidway()) ? Activity.TRANSACTION : Activity.NOTHING;
    }

    boolean inTransaction() {
        return line.tracker().inTransaction();
    }

    boolean isMovable() {
        return ledger != null
                && shared.moves(identity.user())
                && ledger.anchor().isEmpty();
    }

    /**
     * Whether the command may go to the session's server.
     *
     * @param resent whether it has had "read-only" once, and is not to go to that server while it is demoted
     */
    boolean admits(ByteBuf bytes, int frame, int command, boolean resent) {
        Snapshot now = shared.topology().current();
        if (!line.legs().hasBackend() || isReplaced(now) || relay.hasOpenCommand()) {
            return false;
        }
        boolean manual = (line.tracker().status() & Status.AUTOCOMMIT) == 0;
        boolean statement = command == Command.QUERY || command == Command.STMT_EXECUTE;
        Verb verb = Verb.ofCommand(bytes, frame, line.capabilities());
        boolean starts = resent || (statement && (manual || verb == Verb.BEGIN || verb == Verb.XA));
        return command == Command.QUIT
                || Course.admits(now.access(), activity() == Activity.TRANSACTION, starts && isMovable());
    }
}
