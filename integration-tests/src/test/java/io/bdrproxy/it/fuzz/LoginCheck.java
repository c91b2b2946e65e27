package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.auth.AuthStep;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A packet of a login is refused as malformed, or says the same after each change that the proxy makes to it. */
final class LoginCheck {
    private LoginCheck() {}

    static void run(Input input) {
        int kind = input.pick(List.of(0, 1, 2, 3));
        byte[] packet = input.rest();
        switch (kind) {
            case 0 -> parsed(() -> new Greeting(packet)).ifPresent(LoginCheck::greeting);
            case 1 ->
                parsed(() -> LoginRequest.handshake(packet, LoginRequest.flags(packet)))
                        .ifPresent(LoginCheck::handshake);
            case 2 -> changeUser(packet);
            default -> step(packet);
        }
    }

    static <T> Optional<T> parsed(Supplier<T> parser) {
        try {
            return Optional.ofNullable(parser.get());
        } catch (MalformedPacketException refused) {
            return Optional.empty();
        }
    }

    private static void greeting(Greeting greeting) {
        Capabilities offered =
                greeting.capabilities().with(~Capabilities.UNDERSTOOD, false).with(Capabilities.SSL, true);
        var passedOn = new Greeting(greeting.offering(offered));
        assertThat(passedOn.capabilities()).isEqualTo(offered);
        assertThat(passedOn.scramble()).isEqualTo(greeting.scramble()).hasSizeGreaterThanOrEqualTo(20);
        assertThat(List.of(passedOn.version(), passedOn.connectionId(), passedOn.plugin()))
                .isEqualTo(List.of(greeting.version(), greeting.connectionId(), greeting.plugin()));
    }

    private static void handshake(LoginRequest request) {
        Capabilities flags = LoginRequest.flags(request.payload());
        Function<byte[], LoginRequest> read =
                payload -> LoginRequest.handshake(payload, flags.with(Capabilities.PLUGIN_AUTH, true));
        LoginRequest named = rewritten(request, flags, false, read);
        LoginRequest other = read.apply(named.askingForSwitchAs("other"));
        assertThat(List.of(other.user(), other.schema(), other.plugin()))
                .containsExactly("other", "", "bdr_proxy_switch");
    }

    /** The session's flags come first, as in its handshake. */
    private static void changeUser(byte[] both) {
        parsed(() -> LoginRequest.flags(both)).ifPresent(flags -> {
            byte[] packet = Arrays.copyOfRange(both, LoginRequest.FIXED_LENGTH, both.length);
            parsed(() -> LoginRequest.changeUser(packet, flags))
                    .ifPresent(request -> rewritten(
                            request,
                            flags,
                            true,
                            payload -> LoginRequest.changeUser(payload, flags.with(Capabilities.PLUGIN_AUTH, true))));
        });
    }

    /** The server must read the user whom the proxy has read, and a plugin where the proxy has put one. */
    private static LoginRequest rewritten(
            LoginRequest request, Capabilities flags, boolean changeUser, Function<byte[], LoginRequest> read) {
        LoginRequest named = flags.has(Capabilities.PLUGIN_AUTH) ? request : request.namingItsPlugin(flags, changeUser);
        assertThat(named.plugin())
                .isEqualTo(flags.has(Capabilities.PLUGIN_AUTH) ? request.plugin() : "mysql_native_password");
        assertThat(named.answer()).isEqualTo(request.answer());
        LoginRequest switching = read.apply(named.askingForSwitch());
        assertThat(List.of(switching.user(), switching.schema(), switching.plugin(), switching.answerLength()))
                .isEqualTo(List.of(request.user(), request.schema(), "bdr_proxy_switch", 0));
        return named;
    }

    private static void step(byte[] packet) {
        for (AuthPlugin plugin : AuthPlugin.values()) {
            assertThat(AuthStep.parse(packet, plugin) instanceof AuthStep.Accepted)
                    .isEqualTo(packet.length > 0 && packet[0] == 0);
        }
        parsed(() -> ErrorPacket.parse(packet))
                .ifPresent(error ->
                        assertThat(ErrorPacket.parse(error.encode(UTF_8))).isEqualTo(error));
    }
}
