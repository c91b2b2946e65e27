package io.bdrproxy.proxy.login;

import static io.bdrproxy.protocol.message.Capabilities.COMPRESS;
import static io.bdrproxy.protocol.message.Capabilities.SSL;
import static io.bdrproxy.protocol.message.Capabilities.UNDERSTOOD;
import static io.bdrproxy.protocol.message.Capabilities.ZSTD;

import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import java.net.InetAddress;
import java.util.function.BiConsumer;

/** From the server's greeting to the client's handshake response, with TLS set up on each leg that needs it. */
public final class Greeter implements Phase {
    /** It has the code that a server gives. */
    private static final ErrorPacket WIDE_CHARACTER_SET =
            new ErrorPacket(1231, "42000", "Variable 'character_set_client' can't be set to ucs2, utf16 or utf32");

    private final Legs legs;
    private final LoginRules rules;
    private final BiConsumer<Handshake, LoginRequest> next;
    private final Greeting greeting;
    private final boolean offersTls;
    private boolean clientTls;

    public Greeter(Legs legs, LoginRules rules, Greeting greeting, BiConsumer<Handshake, LoginRequest> next) {
        this.greeting = greeting;
        this.legs = legs;
        this.rules = rules;
        this.next = next;
        this.offersTls = rules.certificate().isConfigured()
                || rules.backendTls().required()
                || isPrivate(greeting.capabilities().has(SSL), legs.backend().peer());
    }

    /** Otherwise a client that insists on TLS would be satisfied, and its rows would still cross the network in the clear. */
    static boolean isPrivate(boolean serverHasTls, InetAddress server) {
        return serverHasTls || server.isLoopbackAddress();
    }

    public void start() {
        legs.client().send(greeting.offering(offered()));
        legs.enter(this);
    }

    /** Before the response, a server speaks only to say why it is closing. */
    @Override
    public void backendReady() {
        byte[] packet = legs.backend().receive();
        if (packet != null) {
            legs.dropBackend();
            legs.client().send(packet);
            legs.end(CloseCause.LOGIN_DENIED);
        }
    }

    private Capabilities offered() {
        return greeting.capabilities()
                .with(~UNDERSTOOD | rules.withheld(), false)
                .with(SSL, offersTls);
    }

    @Override
    public void clientReady() {
        byte[] packet = legs.client().receiveInTurn(LoginRules.MAX_PACKET);
        if (packet == null) {
            return;
        }
        Capabilities flags = LoginRequest.flags(packet).limitedTo(offered());
        if (flags.has(SSL) && !clientTls) {
            clientTls = true;
            legs.client().startTls(rules.certificate().newHandler());
        } else if (packet.length <= LoginRequest.FIXED_LENGTH) {
            throw new MalformedPacketException("the handshake response names no user");
        } else {
            respond(packet, flags);
        }
    }

    /** The backend leg mirrors the client's: with TLS there alone, a plain client could enter a REQUIRE SSL account. */
    private void respond(byte[] response, Capabilities flags) {
        boolean required = rules.backendTls().required();
        boolean serverHasTls = greeting.capabilities().has(SSL);
        if (required && !clientTls && !legs.client().peer().isLoopbackAddress()) {
            legs.fail(
                    ClientError.NEEDS_TLS.saying("bdr-proxy takes connections without TLS only from its own host"),
                    CloseCause.LOGIN_UNSAFE);
            return;
        }
        if (required && !serverHasTls) {
            legs.fail(
                    ClientError.BACKEND_UNAVAILABLE.saying(
                            "bdr-proxy has backend.tls.ca set, but the database offers no TLS"),
                    CloseCause.BACKEND_TLS_FAILED);
            return;
        }
        if (rules.backendTls().distrustsServer()) {
            legs.backend().send(AbandonedLogin.tlsRequest(greeting));
            legs.backend().startTls(rules.backendTls().newWatchingHandler());
            legs.fail(
                    ClientError.BACKEND_UNAVAILABLE.saying(
                            "TLS from bdr-proxy to the database failed: its certificate does not pass backend.tls"),
                    CloseCause.BACKEND_TLS_FAILED);
            return;
        }
        boolean backendTls = serverHasTls && (required || clientTls);
        Capabilities agreed = flags.with(SSL, backendTls).with(COMPRESS | ZSTD, false);
        Compression compression = flags.has(COMPRESS) ? Compression.ZLIB : flags.has(ZSTD) ? Compression.ZSTD : null;
        LoginRequest request = LoginRequest.handshake(response, agreed);
        if (request.hasWideCharacterSet()) {
            legs.fail(WIDE_CHARACTER_SET, CloseCause.LOGIN_DENIED);
            return;
        }
        var handshake = new Handshake(greeting, agreed, clientTls, backendTls, compression);
        if (handshake.speaksForOldClient()) {
            request = request.namingItsPlugin(agreed, false);
        }
        if (backendTls) {
            legs.backend().send(request.tlsRequest());
            legs.backend().startTls(rules.backendTls().newHandler(legs.dialled()));
        }
        next.accept(handshake, request);
    }

    @Override
    public void ended() {
        AbandonedLogin.beforeResponse(legs, greeting);
    }
}
