package io.bdrproxy.proxy.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.drain.DrainWatch;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.guard.Guard;
import io.bdrproxy.proxy.ledger.Ledger;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Tap;
import io.bdrproxy.proxy.login.AccountCheck;
import io.bdrproxy.proxy.login.Handshake;
import io.bdrproxy.proxy.relay.Gate;
import io.bdrproxy.proxy.relay.Relay;
import io.bdrproxy.proxy.switchover.Follower;
import io.bdrproxy.proxy.switchover.Identity;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session whose login the server has accepted. It puts each command to the follower, and then to the guard. */
final class Established implements Gate {
    private final Legs legs;
    private final Handshake handshake;
    private final Line line;
    private final Guard guard;
    private final Confinement confinement;
    private final DrainWatch siteDrain;
    private final Relay relay;
    private final Consumer<LoginRequest> onChangeUser;

    /** Null if the backend is an address, which cannot move. */
    private final @Nullable Follower follower;

    Established(
            Legs legs, SessionRules rules, Identity identity, long generation, Consumer<LoginRequest> onChangeUser) {
        this.legs = legs;
        this.handshake = identity.handshake();
        this.onChangeUser = onChangeUser;
        Capabilities capabilities = handshake.capabilities();
        Ledger ledger = rules.switchovers().moves(identity.user())
                ? new Ledger(
                        capabilities,
                        ServerVersion.parse(handshake.greeting().version()),
                        identity.request().schema())
                : null;
        this.line = new Line(
                legs, capabilities, new ReplyTracker(capabilities, ledger), ledger == null ? Tap.NONE : ledger);
        this.siteDrain = rules.drain();
        this.confinement = new Confinement(rules.guard(), handshake, line.tracker());
        this.guard = new Guard(confinement.services(), handshake.greeting(), capabilities, line.tracker());
        guard.loggedIn(identity.request());
        this.relay = new Relay(line, this, rules.guard().stats());
        this.follower = rules.dialer().topology().canMove()
                ? new Follower(rules.switchovers(), line, relay, ledger, identity, generation, guard::movedTo)
                : null;
    }

    Handshake handshake() {
        return handshake;
    }

    /** Runs {@code next} only if the account is one that the client could have entered direct. */
    void checkAccount(byte[] ok, Runnable next) {
        line.tracker().loggedIn(Unpooled.wrappedBuffer(ok));
        InetAddress client = legs.client().peer();
        if (AccountCheck.isLocal(client, legs.backend())) {
            next.run();
            return;
        }
        Conversation.start(
                line,
                conversation -> AccountCheck.refusal(conversation, client),
                refusal -> refusal.ifPresentOrElse(error -> legs.fail(error, CloseCause.LOGIN_UNSAFE), next));
    }

    /** Runs {@code next} unless the site is drained and the account is no administrator's. */
    void checkDrain(Runnable next) {
        if (siteDrain.isInService()) {
            next.run();
            return;
        }
        Conversation.start(
                line,
                conversation -> {
                    siteDrain.awaitKnown();
                    return siteDrain.isDrained() && Confinement.mayAdminister(conversation);
                },
                administrator -> {
                    confinement.set(siteDrain.isDrained());
                    if (administrator || !confinement.isOn()) {
                        next.run();
                    } else {
                        legs.fail(confinement.loginRefusal(), CloseCause.SHUTDOWN);
                    }
                });
    }

    /** The session that drains the site stays, to hear the outcome and to resume the site. */
    void drainChanged() {
        if (!siteDrain.isDrained()) {
            confinement.set(false);
        } else if (confinement.isAdministering()) {
            confinement.set(true);
        } else if (!confinement.isOn()) {
            relay.drain();
        }
    }

    /** From any thread. */
    boolean mayWrite() {
        return confinement.mayWrite();
    }

    /** Sends the last packet of a login, and starts to relay. */
    void begin(byte[] lastWord) {
        legs.client().send(lastWord);
        Compression compression = handshake.compression();
        if (compression != null && !legs.client().isCompressed()) {
            legs.client().startCompression(compression);
        }
        resume();
    }

    void userChanged(LoginRequest request) {
        guard.loggedIn(request);
        if (follower != null) {
            follower.userChanged(request.user(), request.schema());
        }
    }

    void drain() {
        relay.drain();
    }

    void masterChanged(CompletableFuture<Void> done) {
        Objects.requireNonNull(follower).changed(done);
    }

    void ended(CloseCause cause) {
        guard.ended();
        if (follower != null) {
            follower.ended(cause);
        }
    }

    private void resume() {
        guard.idle();
        confinement.idle();
        if (follower == null) {
            relay.resume();
        } else {
            follower.resume();
        }
    }

    @Override
    public Passage inspect(ByteBuf bytes, int frame) {
        Passage passage = follower == null ? Passage.PASS : follower.inspect(bytes, frame);
        if (passage != Passage.PASS) {
            return passage;
        }
        return confinement.concerns(bytes, frame) ? Passage.DIVERT : guard.inspect(bytes, frame);
    }

    @Override
    public void divert(byte[] diverted) {
        byte[] command = follower == null ? diverted : follower.diverted(diverted);
        if (command == null) {
            return;
        }
        if (confinement.forbids(command, guard::isAdmin)) {
            legs.client().send(confinement.statementRefusal().encode(UTF_8));
            // Later, since a client may have sent many such commands at once.
            legs.execute(() -> {
                if (!legs.ended()) {
                    resume();
                }
            });
            return;
        }
        if (command.length > 0 && command[0] == Command.CHANGE_USER) {
            onChangeUser.accept(LoginRequest.changeUser(command, handshake.capabilities()));
            return;
        }
        Conversation.start(
                line,
                conversation -> {
                    confinement.prepare(conversation, command);
                    return guard.answer(conversation, command);
                },
                answered -> {
                    if (answered) {
                        resume();
                    } else {
                        relay.resume(command);
                    }
                });
    }

    @Override
    public void idle() {
        guard.idle();
        confinement.idle();
        if (follower != null) {
            follower.idle();
        }
    }

    @Override
    public boolean takesReadOnly() {
        return follower != null;
    }

    @Override
    public void readOnly(byte[] error) {
        Objects.requireNonNull(follower).readOnly(error);
    }

    @Override
    public boolean couldOutliveBackend() {
        return follower != null && follower.couldOutliveBackend();
    }

    @Override
    public void backendLost() {
        Objects.requireNonNull(follower).backendLost();
    }
}
