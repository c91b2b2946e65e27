package io.bdrproxy.proxy.switchover;

import io.bdrproxy.cluster.routine.RoutineTraces;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.proxy.conversation.BackendLost;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.dial.Arrival;
import io.bdrproxy.proxy.ledger.Immovable;
import io.bdrproxy.proxy.ledger.Inventory;
import io.bdrproxy.proxy.ledger.Ledger;
import io.bdrproxy.proxy.ledger.Rebuild;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.AbandonedLogin;
import io.bdrproxy.proxy.login.AccountCheck;
import io.bdrproxy.proxy.login.Relogin;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One session's move: take stock on the old server, log in to the new one, and rebuild. */
final class Move {
    /** An old server that takes longer over the inventory is treated as gone. */
    private static final Duration OLD_SERVER_PATIENCE = Duration.ofSeconds(3);

    private final Switchovers shared;
    private final Line line;
    private final Legs legs;
    private final Ledger ledger;
    private final Identity identity;
    private final Hold hold;
    private final Consumer<Arrival.Greeted> onMoved;
    private final Consumer<String> onFailed;
    private final int oldStatus;
    private final boolean hasOldServer;
    private @Nullable Future<?> patience;
    private String password = "";
    private boolean queued;
    private boolean inTurnstile;
    private boolean inventoryTaken;

    Move(
            Switchovers shared,
            Line line,
            Ledger ledger,
            Identity identity,
            Hold hold,
            Consumer<Arrival.Greeted> onMoved,
            Consumer<String> onFailed) {
        this.hold = hold;
        this.shared = shared;
        this.line = line;
        this.legs = line.legs();
        this.ledger = ledger;
        this.identity = identity;
        this.onMoved = onMoved;
        this.onFailed = onFailed;
        this.hasOldServer = legs.hasBackend();
        this.oldStatus = line.tracker().status();
    }

    void start() {
        hold.start();
        Conversation.startOutlivingBackend(line, this::takeStock, failure -> {
            if (patience != null) {
                patience.cancel(false);
            }
            if (legs.hasBackend()) {
                legs.backend().sendCommand(new byte[] {Command.QUIT});
                legs.detachBackend(old -> old.inbox().clear());
            }
            failure.ifPresentOrElse(onFailed, this::queue);
        });
    }

    boolean isTakingStock() {
        return !queued;
    }

    private Optional<String> takeStock(Conversation conversation) {
        try {
            Password source = shared.accounts.get(identity.user());
            password = Objects.requireNonNull(source).read();
            if (hasOldServer) {
                // These come from the new server, whose slowness is not to count against the old.
                RoutineTraces traces = shared.traces();
                patience = legs.schedule(OLD_SERVER_PATIENCE, legs::closeBackend);
                Inventory.take(ledger, conversation, traces);
                inventoryTaken = true;
            }
            return Optional.empty();
        } catch (BackendLost | ServerError e) {
            return Optional.empty();
        } catch (Immovable | IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** An idle session's wait for its turn has no deadline, since that depends on how many others there are. */
    private void queue() {
        queued = true;
        if (legs.client().inbox().size() == 0) {
            hold.stop();
        }
        Runnable turn = () -> legs.execute(() -> {
            inTurnstile = true;
            if (legs.ended()) {
                release();
            } else {
                hold.start();
                shared.dialer.dial(legs, this::logIn);
            }
        });
        shared.logins.enter(turn);
        legs.enter(new Queueing(legs, () -> {
            hold.start();
            shared.logins.hurry(turn);
        }));
    }

    private void logIn(Arrival arrival) {
        switch (arrival) {
            case Arrival.Unreachable(String reason, String detail) -> onFailed.accept(reason);
            case Arrival.Refused(ErrorPacket error) -> onFailed.accept("the new server said: " + error.message());
            case Arrival.Greeted greeted
            when isMariaDb(greeted.greeting().version())
                    != isMariaDb(identity.handshake().greeting().version()) -> {
                AbandonedLogin.beforeResponse(legs, greeted.greeting());
                onFailed.accept("the new server is of another kind");
            }
            case Arrival.Greeted greeted ->
                new Relogin(legs, shared.login, identity.handshake(), password, ok -> rebuild(greeted, ok), onFailed)
                        .start(greeted.greeting(), identity.request(), identity.user());
        }
    }

    private static boolean isMariaDb(String version) {
        return ServerVersion.parse(version).mariaDb();
    }

    private void rebuild(Arrival.Greeted greeted, byte[] ok) {
        line.tracker().loggedIn(Unpooled.wrappedBuffer(ok));
        InetAddress client = legs.client().peer();
        boolean local = AccountCheck.isLocal(client, legs.backend());
        Conversation.start(line, conversation -> rebuild(conversation, client, local), failure -> {
            release();
            failure.ifPresentOrElse(onFailed, () -> onMoved.accept(greeted));
        });
    }

    private Optional<String> rebuild(Conversation conversation, InetAddress client, boolean local) {
        try {
            if (!local && AccountCheck.refusal(conversation, client).isPresent()) {
                return Optional.of("its account on the new server does not take the client's address");
            }
            // Only now is there a server from which to read the routines.
            if (!inventoryTaken) {
                Inventory.forgo(ledger, shared.traces());
            }
            Rebuild.run(ledger, conversation, oldStatus);
            return Optional.empty();
        } catch (Immovable e) {
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (ServerError e) {
            // The message could quote the session's data.
            return Optional.of("rebuilding it gave the error "
                    + ErrorPacket.parse(e.packet()).code());
        }
    }

    /** Gives up the move's place among the logins, when it or its session ends. */
    void release() {
        if (inTurnstile) {
            inTurnstile = false;
            shared.logins.leave();
        }
    }
}
