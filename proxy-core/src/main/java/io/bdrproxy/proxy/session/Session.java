package io.bdrproxy.proxy.session;

import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.guard.Guard;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.AccountCheck;
import io.bdrproxy.proxy.login.Authentication;
import io.bdrproxy.proxy.login.Greeter;
import io.bdrproxy.proxy.login.Handshake;
import io.bdrproxy.proxy.relay.Gate;
import io.bdrproxy.proxy.relay.Relay;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.socket.SocketChannel;
import java.net.InetAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client: greeting, authentication, and then the relay, which lends it out for each command that needs care. */
final class Session {
    private final SessionRules rules;
    private final Legs legs;
    private @Nullable Established established;
    private @Nullable Future<?> loginDeadline;
    private boolean draining;

    Session(SocketChannel client, SessionRules rules, Sessions sessions) {
        this.rules = rules;
        this.legs = new Legs(client, rules.memory(), (cause, detail) -> {
            endLoginDeadline();
            sessions.closed(this, cause, detail);
        });
    }

    void start(boolean withinLimit) {
        legs.start(new Greeter(legs, rules.login(), this::authenticate));
        legs.run(() -> {
            if (withinLimit) {
                startLoginDeadline();
                rules.dialer().dial(legs);
            } else {
                legs.fail(
                        ClientError.TOO_MANY_CONNECTIONS.saying("Too many connections: bdr-proxy takes "
                                + rules.maxConnections() + " (limits.max_connections)"),
                        CloseCause.TOO_MANY_CONNECTIONS);
            }
        });
    }

    /** From any thread: ends the session at its next safe point. */
    void drain() {
        legs.execute(() -> {
            draining = true;
            if (established != null) {
                established.relay.drain();
            }
        });
    }

    private void authenticate(Handshake handshake, LoginRequest request) {
        new Authentication(legs, rules.login(), handshake, outcome -> {
                    if (ErrorPacket.is(outcome)) {
                        legs.client().send(outcome);
                        legs.end(CloseCause.LOGIN_DENIED);
                    } else {
                        established = new Established(handshake);
                        established.admit(outcome);
                    }
                })
                .start(request, false);
    }

    private void startLoginDeadline() {
        long millis = rules.loginTimeout().toMillis();
        loginDeadline = legs.loop().schedule(() -> legs.run(() -> timeOut(millis)), millis, TimeUnit.MILLISECONDS);
    }

    private void timeOut(long millis) {
        String limit = " within " + millis + " ms (bdr-proxy's limits.login_timeout)";
        if (legs.client().hasSpoken()) {
            legs.fail(ClientError.LOGIN_TIMEOUT.saying("The login did not end" + limit), CloseCause.LOGIN_TIMEOUT);
        } else {
            legs.fail(
                    ClientError.BACKEND_UNAVAILABLE.saying("The database did not answer" + limit),
                    CloseCause.BACKEND_UNREACHABLE);
        }
    }

    private void endLoginDeadline() {
        if (loginDeadline != null) {
            loginDeadline.cancel(false);
            loginDeadline = null;
        }
    }

    /** The session once the server has accepted a login. */
    private final class Established implements Gate {
        private final Handshake handshake;
        private final ReplyTracker tracker;
        private final Guard guard;
        private final Relay relay;

        Established(Handshake handshake) {
            this.handshake = handshake;
            this.tracker = new ReplyTracker(handshake.capabilities());
            this.guard = new Guard(rules.guard(), handshake.greeting(), handshake.capabilities());
            this.relay = new Relay(legs, tracker, this, rules.guard().stats());
        }

        /** The client gets the server's OK only if the account is one that it could have entered direct. */
        void admit(byte[] ok) {
            tracker.loggedIn(Unpooled.wrappedBuffer(ok));
            InetAddress client = legs.client().peer();
            if (AccountCheck.isLocal(client, legs.backend())) {
                finishLogin(ok);
                return;
            }
            Conversation.start(
                    legs,
                    handshake.capabilities(),
                    tracker,
                    conversation -> AccountCheck.refusal(conversation, client),
                    refusal -> refusal.ifPresentOrElse(
                            error -> legs.fail(error, CloseCause.LOGIN_UNSAFE), () -> finishLogin(ok)));
        }

        private void finishLogin(byte[] lastWord) {
            endLoginDeadline();
            legs.client().send(lastWord);
            Compression compression = handshake.compression();
            if (compression != null && !legs.client().isCompressed()) {
                legs.client().startCompression(compression);
            }
            relay.resume();
            if (draining) {
                relay.drain();
            }
        }

        @Override
        public Passage inspect(ByteBuf bytes, int frame) {
            return guard.inspect(bytes, frame);
        }

        @Override
        public void divert(byte[] command) {
            if (command[0] == Command.CHANGE_USER) {
                changeUser(LoginRequest.changeUser(command, handshake.capabilities()));
                return;
            }
            Conversation.start(
                    legs,
                    handshake.capabilities(),
                    tracker,
                    conversation -> guard.answer(conversation, command),
                    answered -> {
                        if (answered) {
                            relay.resume();
                        } else {
                            relay.resume(command);
                        }
                    });
        }

        /** After a denial MariaDB goes on as the old user, and MySQL closes the connection. */
        private void changeUser(LoginRequest request) {
            startLoginDeadline();
            new Authentication(legs, rules.login(), handshake, outcome -> {
                        if (ErrorPacket.is(outcome)) {
                            finishLogin(outcome);
                        } else {
                            guard.sessionWasReset();
                            admit(outcome);
                        }
                    })
                    .start(request, true);
        }
    }
}
