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
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** From the server's greeting to the client's handshake response, with TLS set up on each leg that needs it. */
public final class Greeter implements Phase {
    private final Legs legs;
    private final LoginRules rules;
    private final BiConsumer<Handshake, LoginRequest> next;
    private @Nullable Greeting greeting;
    private boolean clientTls;

    public Greeter(Legs legs, LoginRules rules, BiConsumer<Handshake, LoginRequest> next) {
        this.legs = legs;
        this.rules = rules;
        this.next = next;
    }

    @Override
    public void backendReady() {
        byte[] packet = legs.backend().receive();
        if (packet == null) {
            return;
        }
        if (ErrorPacket.is(packet) || greeting != null) {
            legs.client().send(packet);
            legs.end(CloseCause.LOGIN_DENIED);
            legs.closeBackend();
            return;
        }
        greeting = new Greeting(packet);
        legs.client().send(greeting.offering(offered(greeting)));
        clientReady();
    }

    private static Capabilities offered(Greeting greeting) {
        return greeting.capabilities().with(~UNDERSTOOD, false).with(SSL, true);
    }

    @Override
    public void clientReady() {
        Greeting server = greeting;
        byte[] packet = server == null ? null : legs.client().receiveInTurn(LoginRules.MAX_PACKET);
        if (server == null || packet == null) {
            return;
        }
        Capabilities flags = LoginRequest.flags(packet).limitedTo(offered(server));
        if (flags.has(SSL) && !clientTls) {
            clientTls = true;
            legs.client().startTls(rules.certificate().newHandler());
        } else if (packet.length <= LoginRequest.FIXED_LENGTH) {
            throw new MalformedPacketException("the handshake response names no user");
        } else {
            respond(server, packet, flags);
        }
    }

    /** The backend leg mirrors the client's: with TLS there alone, a plain client could enter a REQUIRE SSL account. */
    private void respond(Greeting server, byte[] response, Capabilities flags) {
        boolean required = rules.backendTls().required();
        boolean serverHasTls = server.capabilities().has(SSL);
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
        boolean backendTls = serverHasTls && (required || clientTls);
        Capabilities agreed = flags.with(SSL, backendTls).with(COMPRESS | ZSTD, false);
        Compression compression = flags.has(COMPRESS) ? Compression.ZLIB : flags.has(ZSTD) ? Compression.ZSTD : null;
        LoginRequest request = LoginRequest.handshake(response, agreed);
        if (backendTls) {
            legs.backend().send(request.tlsRequest());
            legs.backend().startTls(rules.backendTls().newHandler());
        }
        next.accept(new Handshake(server, agreed, clientTls, backendTls, compression), request);
    }

    @Override
    public void ended() {
        AbandonedLogin.beforeResponse(legs, greeting);
    }
}
