package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.auth.AuthStep;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finishes a login whose client has gone, with a wrong password. A server counts each abandoned handshake toward
 * {@code max_connect_errors}, and would soon block the proxy's address for everyone; a denied login it does not count.
 */
final class AbandonedLogin implements Phase {
    private static final String USER = "bdr-proxy-abandoned-login";
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    private final Legs legs;
    private @Nullable AuthPlugin plugin;

    private AbandonedLogin(Legs legs, @Nullable AuthPlugin plugin) {
        this.legs = legs;
        this.plugin = plugin;
    }

    static void beforeResponse(Legs legs, @Nullable Greeting greeting) {
        var login = new AbandonedLogin(legs, null);
        if (greeting != null) {
            login.respond(greeting);
        }
        login.takeOver();
    }

    static void afterResponse(Legs legs, AuthPlugin plugin, boolean answerDue) {
        if (answerDue) {
            legs.backend().send(plugin.wrongAnswer());
        }
        new AbandonedLogin(legs, plugin).takeOver();
    }

    private void takeOver() {
        legs.closeBackendWithin(DEADLINE);
        legs.enter(this);
    }

    private void respond(Greeting greeting) {
        plugin = AuthPlugin.named(greeting.plugin());
        legs.backend().send(LoginRequest.withoutPassword(USER, greeting.plugin()));
    }

    @Override
    public void backendReady() {
        for (byte[] packet = legs.backend().receive();
                packet != null;
                packet = legs.backend().receive()) {
            if (ErrorPacket.is(packet)) {
                legs.closeBackend();
            } else if (plugin == null) {
                respond(new Greeting(packet));
            } else {
                answer(AuthStep.parse(packet, plugin), plugin);
            }
        }
    }

    private void answer(AuthStep step, AuthPlugin current) {
        switch (step) {
            case AuthStep.Accepted accepted -> legs.backend().sendCommand(new byte[] {Command.QUIT});
            case AuthStep.CacheHit hit -> {}
            case AuthStep.Switch next -> {
                plugin = next.plugin();
                legs.backend().send(next.plugin().wrongAnswer());
            }
            default -> legs.backend().send(current.wrongAnswer());
        }
    }

    @Override
    public void clientReady() {}

    @Override
    public void ended() {}
}
