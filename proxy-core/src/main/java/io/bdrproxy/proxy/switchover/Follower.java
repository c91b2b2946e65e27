package io.bdrproxy.proxy.switchover;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.dial.Arrival;
import io.bdrproxy.proxy.ledger.Ledger;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.AbandonedLogin;
import io.bdrproxy.proxy.relay.Gate.Passage;
import io.bdrproxy.proxy.relay.Relay;
import io.bdrproxy.proxy.screen.Verb;
import io.bdrproxy.proxy.switchover.Course.Activity;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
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
    private Identity identity;

    /** Whether the session's server is the master, with nothing in the offing. The common path tests only this. */
    private boolean steady;

    /** Whether the follower has the session, to move it or to learn something. */
    private boolean busy;

    /** Whether the waiting command has had "read-only" once, and is not to go to that server while it is demoted. */
    private boolean resending;

    private @Nullable Move move;
    private @Nullable Future<?> holdDeadline;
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
        this.identity = identity;
        this.onMoved = onMoved;

        this.whereabouts = new Whereabouts(
                shared.dialer.threadIds(),
                generation,
                identity.handshake().greeting().connectionId());
        this.aftermath = new Aftermath(
                line,
                ledger,
                shared.dialer.threadIds(),
                whereabouts,
                ServerVersion.parse(identity.handshake().greeting().version()));
    }

    public void userChanged(String user, String schema) {
        identity = new Identity(identity.handshake(), identity.request(), user);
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
        boolean replaced = now.generation() != whereabouts.generation();
        boolean orphaned = !legs.hasBackend();
        steady = move == null && !replaced && !orphaned && now.access() == Access.OPEN;
        if (steady) {
            stopHolding();
        } else {
            whereabouts.mayLeave();
        }
        Activity activity = busy ? Activity.NOTHING : activity();
        if (!busy && !legs.ended()) {
            switch (Course.decide(now.access(), replaced, orphaned, isMovable(), activity, holdDeadline != null)) {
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

    private Activity activity() {
        if (relay.hasOpenCommand()) {
            return Activity.COMMAND;
        }
        return inTransaction() || (ledger != null && ledger.isMidway()) ? Activity.TRANSACTION : Activity.NOTHING;
    }

    private boolean inTransaction() {
        return (line.tracker().status() & Status.IN_TRANSACTION) != 0;
    }

    private boolean isMovable() {
        return ledger != null
                && shared.moves(identity.user())
                && ledger.anchor().isEmpty();
    }

    private void acknowledge() {
        if (awaited != null) {
            awaited.complete(null);
            awaited = null;
        }
    }

    /** Looks at a command before the guard does. */
    public Passage inspect(ByteBuf bytes, int frame) {
        int command = Frames.length(bytes, frame) == 0 ? Command.SLEEP : bytes.getUnsignedByte(frame + Frames.HEADER);
        if (ledger != null && Frames.packetEnd(bytes, frame) < 0) {
            return Passage.UNDECIDED;
        }
        if (legs.hasBackend() && !legs.backend().isOpen()) {
            // Unsent, the command can outlive the server.
            return Passage.HOLD;
        }
        if (!steady && !admits(bytes, frame, command)) {
            return hold(command);
        }
        stopHolding();
        resending = false;
        return aftermath.concerns(command, bytes, frame) ? Passage.DIVERT : Passage.PASS;
    }

    private boolean admits(ByteBuf bytes, int frame, int command) {
        Snapshot now = shared.topology().current();
        if (!legs.hasBackend() || now.generation() != whereabouts.generation() || relay.hasOpenCommand()) {
            return false;
        }
        boolean manual = (line.tracker().status() & Status.AUTOCOMMIT) == 0;
        boolean statement = command == Command.QUERY || command == Command.STMT_EXECUTE;
        Verb verb = Verb.ofCommand(bytes, frame, line.capabilities());
        boolean starts = resending || (statement && (manual || verb == Verb.BEGIN || verb == Verb.XA));
        return command == Command.QUIT
                || Course.admits(now.access(), activity() == Activity.TRANSACTION, starts && isMovable());
    }

    private Passage hold(int command) {
        if (command == Command.QUIT && !relay.hasOpenCommand()) {
            legs.execute(() -> legs.end(CloseCause.CLIENT_QUIT));
        } else if (holdDeadline == null && !relay.hasOpenCommand()) {
            holdDeadline = legs.schedule(shared.dialer.holdTimeout(), this::heldTooLong);
            legs.execute(this::review);
        }
        return Passage.HOLD;
    }

    private void heldTooLong() {
        holdDeadline = null;
        Snapshot now = shared.topology().current();
        if (now.access() == Access.DEMOTED
                && !busy
                && legs.hasBackend()
                && now.generation() == whereabouts.generation()) {
            // That state is about to end by its own deadline, and then the server gives its own answer.
            relay.nudge();
            return;
        }
        String reason = now.access() == Access.OPEN ? "the database does not answer" : now.reason();
        legs.client().continueAt(1);
        legs.fail(
                ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy has had no master to use for "
                        + shared.dialer.holdTimeout().toMillis() + " ms, and has not sent this command: " + reason),
                CloseCause.BACKEND_UNREACHABLE);
    }

    private void stopHolding() {
        if (holdDeadline != null) {
            holdDeadline.cancel(false);
            holdDeadline = null;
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

    /** The server's first reply was "read-only". Whether a switchover is the cause decides what the client hears. */
    public void readOnly(byte[] error) {
        ByteBuf kept = ledger == null ? null : ledger.takeResendable();
        byte[] resendable = kept == null ? null : ByteBufUtil.getBytes(kept);
        if (kept != null) {
            kept.release();
        }
        // "Rolled back whole" invites a retry, so it is not said of what may have committed a part.
        boolean whole = ledger != null && !ledger.awaitsRoutine();
        line.tracker().abandon();
        take();
        Conversation.startOutlivingBackend(
                line,
                conversation ->
                        shared.topology().readOnlySeen().toCompletableFuture().join(),
                seen -> {
                    boolean switching = seen.access() != Access.OPEN || seen.generation() != whereabouts.generation();
                    if (switching && whole && inTransaction()) {
                        rollBack();
                        return;
                    }
                    if (switching && resendable != null && isMovable()) {
                        legs.client().inbox().prepend(Unpooled.wrappedBuffer(resendable));
                        resending = true;
                    } else {
                        legs.client().send(error);
                    }
                    resume();
                });
    }

    private void rollBack() {
        Conversation.start(line, conversation -> conversation.query("ROLLBACK AND NO CHAIN NO RELEASE"), reply -> {
            if (ErrorPacket.is(reply.getLast())) {
                close("its transaction could not be rolled back");
            } else {
                aftermath.lostTransaction.tell();
                resume();
            }
        });
    }

    public boolean couldOutliveBackend() {
        return isMovable();
    }

    /** A server that still greets has closed this one session on purpose, by KILL or a timeout, and that stands. */
    public void backendLost() {
        byte[] farewell = ByteBufUtil.getBytes(legs.backend().inbox().bytes());
        legs.dropBackend();
        whereabouts.lost();
        Snapshot now = shared.topology().current();
        if (now.access() != Access.OPEN || now.generation() != whereabouts.generation()) {
            resume();
            return;
        }
        take();
        shared.dialer.dialOnce(legs, arrival -> {
            if (arrival instanceof Arrival.Greeted greeted) {
                AbandonedLogin.beforeResponse(legs, greeted.greeting());
            }
            if (arrival instanceof Arrival.Greeted greeted && greeted.generation() == whereabouts.generation()) {
                legs.client().pass(Unpooled.wrappedBuffer(farewell));
                legs.end(CloseCause.BACKEND_CLOSED);
            } else {
                resume();
            }
        });
    }

    private void move() {
        Ledger books = Objects.requireNonNull(ledger);
        if (books.isMidway()) {
            close("it has a cursor open or an execution half sent");
            return;
        }
        if (inTransaction()) {
            aftermath.lostTransaction.lose();
        }
        take();
        if (holdDeadline == null) {
            holdDeadline = legs.schedule(shared.dialer.holdTimeout(), this::heldTooLong);
        }
        move = new Move(shared, line, books, identity, this::moved, this::close);
        move.start();
    }

    private void moved(Arrival.Greeted greeted) {
        move = null;
        stopHolding();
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
            legs.client().continueAt(1);
            legs.client()
                    .send(ClientError.BACKEND_UNAVAILABLE
                            .saying(
                                    "bdr-proxy closed this session because the master has changed, and has not sent this command"
                                            + (whyNotMoved.isEmpty() ? "" : ": " + whyNotMoved))
                            .encode(UTF_8));
        }
        legs.end(CloseCause.SWITCHOVER, whyNotMoved.isEmpty() ? "" : "it could not move: " + whyNotMoved);
    }

    /** The session has ended. */
    public void ended(CloseCause cause) {
        stopHolding();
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
