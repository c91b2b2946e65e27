package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.auth.AuthStep;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.leg.Leg;
import io.bdrproxy.proxy.leg.Legs;
import org.jspecify.annotations.Nullable;

/**
 * Finishes a login that nobody wants any more, with a wrong password. A server counts each abandoned handshake toward
 * {@code max_connect_errors}, and would soon block the proxy's address for everyone; a denied login it does not count.
 */
public final class AbandonedLogin {
    private static final String USER = "bdr-proxy-abandoned-login";

    private @Nullable AuthPlugin plugin;

    private AbandonedLogin(@Nullable AuthPlugin plugin) {
        this.plugin = plugin;
    }

    /** Takes the backend leg, if there is one, off the session. */
    public static void beforeResponse(Legs legs, @Nullable Greeting greeting) {
        var login = new AbandonedLogin(null);
        if (greeting != null && legs.hasBackend()) {
            login.respond(legs.backend(), greeting);
        }
        legs.detachBackend(login::read);
    }

    static void afterResponse(Legs legs, AuthPlugin plugin, boolean answerDue) {
        if (answerDue && legs.hasBackend()) {
            legs.backend().send(plugin.wrongAnswer());
        }
        legs.detachBackend(new AbandonedLogin(plugin)::read);
    }

    /** What goes before {@link #beforeResponse}, for it to take place under TLS. */
    static byte[] tlsRequest(Greeting greeting) {
        byte[] response = LoginRequest.withoutPassword(USER, greeting.plugin());
        return LoginRequest.handshake(response, LoginRequest.flags(response).with(Capabilities.SSL, true))
                .tlsRequest();
    }

    private void respond(Leg server, Greeting greeting) {
        plugin = AuthPlugin.named(greeting.plugin());
        server.send(LoginRequest.withoutPassword(USER, greeting.plugin()));
    }

    /** After an error or a goodbye, the server closes the connection. */
    private void read(Leg server) {
        for (byte[] packet = server.receive(); packet != null && !ErrorPacket.is(packet); packet = server.receive()) {
            if (plugin == null) {
                respond(server, new Greeting(packet));
            } else {
                answer(server, AuthStep.parse(packet, plugin), plugin);
            }
        }
    }

    private void answer(Leg server, AuthStep step, AuthPlugin current) {
        switch (step) {
            case AuthStep.Accepted accepted -> server.sendCommand(new byte[] {Command.QUIT});
            case AuthStep.CacheHit hit -> {}
            case AuthStep.Switch next -> {
                plugin = next.plugin();
                server.send(next.plugin().wrongAnswer());
            }
            default -> server.send(current.wrongAnswer());
        }
    }
}
