package io.bdrproxy.proxy.session;

import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.dial.Arrival;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.Authentication;
import io.bdrproxy.proxy.login.Greeter;
import io.bdrproxy.proxy.login.Handshake;
import io.bdrproxy.proxy.switchover.Identity;
import io.netty.channel.socket.SocketChannel;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One client, from dialling through the greeting and each login. */
final class Session {
    private final SessionRules rules;
    private final Legs legs;
    private @Nullable Established established;

    /** The same, once a login has been let in. Other threads read it. */
    private volatile @Nullable Established admitted;

    private @Nullable Future<?> loginDeadline;
    private boolean draining;

    Session(SocketChannel client, SessionRules rules, Sessions sessions) {
        this.rules = rules;
        this.legs = new Legs(client, rules.memory(), (cause, detail) -> {
            endLoginDeadline();
            if (established != null) {
                established.ended(cause);
            }
            sessions.closed(this, cause, detail);
        });
    }

    void start(boolean withinLimit) {
        legs.run(() -> {
            if (withinLimit) {
                rules.dialer().dial(legs, this::greet);
            } else {
                legs.fail(
                        ClientError.TOO_MANY_CONNECTIONS.saying(
                                "Too many connections: bdr-proxy takes " + rules.connections()),
                        CloseCause.TOO_MANY_CONNECTIONS);
            }
        });
    }

    /** From any thread: ends the session at its next safe point. */
    void drain() {
        legs.execute(() -> {
            draining = true;
            if (established != null) {
                established.drain();
            } else if (!legs.client().hasSpoken()) {
                legs.end(CloseCause.SHUTDOWN);
            }
        });
    }

    /** From any thread. A session that is still logging in looks at the site once it has. */
    void drainChanged() {
        legs.execute(() -> {
            if (established != null && loginDeadline == null && !legs.ended()) {
                established.drainChanged();
            }
        });
    }

    /** From any thread. */
    boolean isUnconfined() {
        Established session = admitted;
        return session != null && session.mayWrite();
    }

    /** From any thread. A session that is still logging in looks at the snapshot once it has. */
    CompletableFuture<Void> masterChanged() {
        var done = new CompletableFuture<Void>();
        legs.execute(() -> {
            if (established == null || legs.ended() || loginDeadline != null) {
                done.complete(null);
            } else {
                established.masterChanged(done);
            }
        });
        return done;
    }

    private void greet(Arrival arrival) {
        switch (arrival) {
            case Arrival.Refused(ErrorPacket error) -> legs.fail(error, CloseCause.LOGIN_DENIED, "");
            case Arrival.Unreachable(String reason, String detail) ->
                legs.fail(
                        ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy cannot reach its database: " + reason),
                        CloseCause.BACKEND_UNREACHABLE,
                        detail);
            case Arrival.Greeted(long generation, Greeting greeting) -> {
                startLoginDeadline();
                new Greeter(
                                legs,
                                rules.login(),
                                greeting,
                                (handshake, request) -> logIn(generation, handshake, request))
                        .start();
            }
        }
    }

    private void logIn(long generation, Handshake handshake, LoginRequest request) {
        new Authentication(legs, rules.login(), handshake, outcome -> {
                    if (ErrorPacket.is(outcome)) {
                        legs.client().send(outcome);
                        legs.end(CloseCause.LOGIN_DENIED);
                        return;
                    }
                    var identity = new Identity(handshake, request, request.user());
                    established = new Established(legs, rules, identity, generation, this::changeUser);
                    admit(established, outcome);
                })
                .start(request, false);
    }

    /** After a denial MariaDB goes on as the old user, and MySQL closes the connection. */
    private void changeUser(LoginRequest request) {
        Established session = Objects.requireNonNull(established);
        startLoginDeadline();
        new Authentication(legs, rules.login(), session.handshake(), outcome -> {
                    if (ErrorPacket.is(outcome)) {
                        finishLogin(outcome);
                    } else {
                        session.userChanged(request);
                        admit(session, outcome);
                    }
                })
                .start(request, true);
    }

    private void admit(Established session, byte[] ok) {
        session.checkAccount(ok, () -> session.checkDrain(() -> finishLogin(ok)));
    }

    private void finishLogin(byte[] lastWord) {
        Established session = Objects.requireNonNull(established);
        endLoginDeadline();
        admitted = session;
        session.begin(lastWord);
        if (draining) {
            session.drain();
        } else if (!legs.ended()) {
            session.drainChanged();
        }
    }

    private void startLoginDeadline() {
        loginDeadline = legs.schedule(
                rules.loginTimeout(),
                () -> legs.fail(
                        ClientError.LOGIN_TIMEOUT.saying("The login did not end within "
                                + rules.loginTimeout().toMillis() + " ms (bdr-proxy's limits.login_timeout)"),
                        CloseCause.LOGIN_TIMEOUT));
    }

    private void endLoginDeadline() {
        if (loginDeadline != null) {
            loginDeadline.cancel(false);
            loginDeadline = null;
        }
    }
}
