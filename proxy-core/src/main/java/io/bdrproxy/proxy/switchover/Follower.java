package io.bdrproxy.proxy.switchover;

import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.dial.Arrival;
import io.bdrproxy.proxy.ledger.Ledger;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Withholding;
import io.bdrproxy.proxy.relay.Gate.Passage;
import io.bdrproxy.proxy.relay.Relay;
import io.bdrproxy.proxy.switchover.Course.Activity;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one session on the master. Everything here runs on the session's event loop. */
public final class Follower {
    private final Switchovers shared;
    private final Line line;
    private final Legs legs;
    private final Relay relay;
    private final @Nullable Ledger ledger;
    private final Whereabouts whereabouts;
    private final Aftermath aftermath;
    private final Consumer<Greeting> onMoved;
    private final Standing standing;
    private final Hold hold;

    /** Whether the session's server is the master, with nothing in the offing. The common path tests only this. */
    private boolean steady;

    /** Whether the follower has the session, to move it or to learn something. */
    private boolean busy;

    /** Whether the waiting command has had "read-only" once, and is not to go to that server while it is demoted. */
    private boolean resending;

    private @Nullable Move move;

    private @Nullable CompletableFuture<Void> awaited;

    /** A session without a ledger is never moved, only closed. */
    public Follower(
            Switchovers shared,
            Line line,
            Relay relay,
            @Nullable Ledger ledger,
            Identity identity,
            long generation,
            Consumer<Greeting> onMoved) {
        this.shared = shared;
        this.line = line;
        this.legs = line.legs();
        this.relay = relay;
        this.ledger = ledger;

        this.onMoved = onMoved;

        this.whereabouts = new Whereabouts(
                shared.dialer.threadIds(),
                generation,
                identity.handshake().greeting().connectionId());
        this.standing = new Standing(shared, line, relay, ledger, whereabouts, identity);
        this.hold = new Hold(legs, shared.dialer.holdTimeout(), this::heldTooLong);
        this.aftermath = new Aftermath(
                line,
                ledger,
                shared.dialer.threadIds(),
                whereabouts,
                ServerVersion.parse(identity.handshake().greeting().version()));
    }

    public void userChanged(String user, String schema) {
        standing.userChanged(user);
        aftermath.lostTransaction.forget();
        if (ledger != null) {
            ledger.userChanged(schema);
        }
    }

    /** The snapshot has changed. Completes {@code done} once the session has done its part. */
    public void changed(CompletableFuture<Void> done) {
        acknowledge();
        awaited = done;
        review();
        if (!busy && !legs.ended()) {
            relay.nudge();
        }
    }

    /** Every reply has arrived. */
    public void idle() {
        if (!steady) {
            review();
        }
    }

    private void review() {
        Snapshot now = shared.topology().current();
        boolean replaced = standing.isReplaced(now);
        boolean orphaned = !legs.hasBackend();
        steady = move == null && !replaced && !orphaned && now.access() == Access.OPEN;
        if (steady) {
            hold.stop();
        } else {
            whereabouts.mayLeave();
        }
        Activity activity = busy ? Activity.NOTHING : standing.activity();
        if (!busy && !legs.ended()) {
            switch (Course.decide(now.access(), replaced, orphaned, standing.isMovable(), activity, hold.isOn())) {
                case STAY -> {}
                case MOVE -> move();
                case CLOSE, CUT -> close("");
            }
        }
        boolean moving = move != null && now.access() != Access.FINISHING && now.access() != Access.CLOSED;
        if (!moving && (now.access() != Access.FINISHING || orphaned || activity == Activity.NOTHING)) {
            acknowledge();
        }
    }

    private void acknowledge() {
        if (awaited != null) {
            awaited.complete(null);
            awaited = null;
        }
    }

    /** Looks at a command before the guard does. */
    public Passage inspect(ByteBuf bytes, int frame) {
        int command = Command.of(bytes, frame);
        if (ledger != null && Frames.packetEnd(bytes, frame) < 0) {
            return Passage.UNDECIDED;
        }
        if (legs.hasBackend() && !legs.backend().isOpen()) {
            // Unsent, the command can outlive the server.
            return Passage.HOLD;
        }
        if (!steady && !standing.admits(bytes, frame, command, resending)) {
            return hold(command);
        }
        hold.stop();
        resending = false;
        return aftermath.concerns(command, bytes, frame) ? Passage.DIVERT : Passage.PASS;
    }

    private Passage hold(int command) {
        if (command == Command.QUIT && !relay.hasOpenCommand()) {
            legs.execute(() -> legs.end(CloseCause.CLIENT_QUIT));
        } else if (!hold.isOn() && !relay.hasOpenCommand()) {
            hold.start();
            legs.execute(this::review);
        }
        return Passage.HOLD;
    }

    private void heldTooLong() {
        Snapshot now = shared.topology().current();
        boolean usable = now.access() == Access.DEMOTED || now.access() == Access.OPEN;
        if (usable && !busy && legs.hasBackend() && !standing.isReplaced(now)) {
            // A demotion ends by a deadline of its own at about this moment, and then the server gives its own answer.
            relay.nudge();
        } else if (move != null && move.isTakingStock() && legs.client().inbox().size() == 0) {
            // No command waits yet, and the old server has a deadline of its own.
            hold.start();
        } else {
            hold.giveUp(now);
        }
    }

    /** Takes a diverted command first. Returns it as the guard is to have it, or null if it has been dealt with. */
    public byte @Nullable [] diverted(byte[] command) {
        byte[] onward = aftermath.take(command);
        if (onward == null && !legs.ended()) {
            resume();
        }
        return onward;
    }

    /** The server's first reply was "read-only". */
    public void readOnly(byte[] error) {
        take();
        new ReadOnlyReply(shared.topology(), line, ledger, standing).settle(error, outcome -> {
            switch (outcome) {
                case PASSED_ON -> {}
                case TO_BE_RESENT -> resending = true;
                case ROLLED_BACK -> aftermath.lostTransaction.tell();
                case ROLLBACK_FAILED -> close("its transaction could not be rolled back");
            }
            if (!legs.ended()) {
                resume();
            }
        });
    }

    public boolean couldOutliveBackend() {
        return standing.isMovable();
    }

    /** The idle backend leg has closed. */
    public void backendLost() {
        byte[] farewell = ByteBufUtil.getBytes(legs.backend().inbox().bytes());
        legs.dropBackend();
        whereabouts.lost();
        if (standing.isSwitching(shared.topology().current())) {
            resume();
        } else {
            take();
            Dismissal.check(shared.dialer, legs, whereabouts.generation(), farewell, this::resume);
        }
    }

    private void move() {
        Ledger books = Objects.requireNonNull(ledger);
        if (books.isMidway()) {
            close("it has a cursor open or an execution half sent");
            return;
        }
        if (standing.inTransaction()) {
            aftermath.lostTransaction.lose();
        }
        take();
        legs.withholding().ifPresent(Withholding::stop);
        move = new Move(shared, line, books, standing.identity(), hold, this::moved, this::close);
        move.start();
    }

    private void moved(Arrival.Greeted greeted) {
        move = null;
        hold.stop();
        resending = false;
        whereabouts.movedTo(greeted.generation(), greeted.greeting().connectionId());
        shared.topology().sessionMoved();
        onMoved.accept(greeted.greeting());
        resume();
    }

    private void take() {
        busy = true;
        relay.rest();
    }

    /** The review comes first, as the relay goes straight on to the waiting commands. */
    public void resume() {
        busy = false;
        relay.wake();
        review();
        if (!busy && !legs.ended()) {
            relay.resume();
        }
    }

    /** An idle client is told nothing: a pool takes the closed connection for a dead one, and opens another. */
    private void close(String whyNotMoved) {
        shared.topology().sessionClosed();
        boolean waiting = (move != null || !relay.hasOpenCommand())
                && legs.client().inbox().size() > 0;
        if (waiting) {
            hold.refuse(whyNotMoved);
        }
        legs.end(CloseCause.SWITCHOVER, whyNotMoved.isEmpty() ? "" : "it could not move: " + whyNotMoved);
    }

    /** The session has ended. */
    public void ended(CloseCause cause) {
        hold.stop();
        acknowledge();
        if (cause == CloseCause.BACKEND_CLOSED) {
            shared.topology().serverFailed();
            whereabouts.mayLeave();
        }
        whereabouts.ended();
        if (move != null) {
            move.release();
        }
        if (ledger != null) {
            ledger.close();
        }
    }
}
