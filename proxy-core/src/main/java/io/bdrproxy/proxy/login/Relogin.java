package io.bdrproxy.proxy.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.auth.AuthStep;
import io.bdrproxy.protocol.auth.PasswordCipher;
import io.bdrproxy.protocol.auth.PasswordProof;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.function.Consumer;

/** Logs a session in to another server with the account's password from the settings. The client takes no part. */
public final class Relogin implements Phase {
    private final Legs legs;
    private final LoginRules rules;
    private final Handshake handshake;
    private final byte[] password;
    private final Consumer<byte[]> onAccepted;
    private final Consumer<String> onFailed;
    private AuthPlugin plugin = AuthPlugin.OTHER;
    private byte[] scramble = new byte[0];
    private boolean answerDue;
    private String account = "";

    public Relogin(
            Legs legs,
            LoginRules rules,
            Handshake handshake,
            String password,
            Consumer<byte[]> onAccepted,
            Consumer<String> onFailed) {
        this.legs = legs;
        this.rules = rules;
        this.handshake = handshake;
        this.password = password.getBytes(UTF_8);
        this.onAccepted = onAccepted;
        this.onFailed = onFailed;
    }

    /** The client's own handshake response is sent again, so that the session keeps its flags and attributes. */
    public void start(Greeting greeting, LoginRequest original, String user) {
        account = user;
        Capabilities agreed = handshake.capabilities();
        if (!agreed.limitedTo(greeting.capabilities()).equals(agreed)
                || (handshake.backendTls() && !greeting.capabilities().has(Capabilities.SSL))) {
            AbandonedLogin.beforeResponse(legs, greeting);
            onFailed.accept("the new server lacks TLS or a protocol feature that the session uses");
            return;
        }
        if (handshake.backendTls()) {
            legs.backend().send(original.tlsRequest());
            legs.backend().startTls(rules.backendTls().newHandler(legs.dialled()));
        }
        legs.backend().send(original.askingForSwitchAs(user));
        legs.enter(this);
    }

    @Override
    public void backendReady() {
        for (byte[] packet = legs.backend().receive();
                packet != null;
                packet = legs.backend().receive()) {
            AuthStep step = AuthStep.parse(packet, plugin);
            if (step instanceof AuthStep.Accepted) {
                byte[] ok = packet;
                Runnable accept = () -> onAccepted.accept(ok);
                legs.withholding().ifPresentOrElse(replies -> replies.admit(account, accept, onFailed), accept);
                return;
            }
            if (step instanceof AuthStep.Denied) {
                onFailed.accept("the new server refused the login: "
                        + ErrorPacket.parse(packet).message());
                return;
            }
            try {
                answerDue = true;
                answer(step);
                answerDue = false;
            } catch (GeneralSecurityException e) {
                onFailed.accept(String.valueOf(e.getMessage()));
                return;
            }
        }
    }

    private void answer(AuthStep step) throws GeneralSecurityException {
        byte[] terminated = Arrays.copyOf(password, password.length + 1);
        byte[] whole = handshake.backendTls() ? terminated : plugin.keyRequest();
        switch (step) {
            case AuthStep.Switch next -> {
                plugin = next.plugin();
                scramble = next.scramble();
                legs.backend().send(firstAnswer(terminated));
            }
            case AuthStep.CacheMiss miss -> legs.backend().send(whole);
            case AuthStep.Data(byte[] key) -> legs.backend().send(PasswordCipher.encrypt(terminated, scramble, key));
            default -> {}
        }
    }

    private byte[] firstAnswer(byte[] terminated) throws GeneralSecurityException {
        if (password.length == 0) {
            return password;
        }
        boolean protectedLeg = handshake.backendTls() && rules.backendTls().required();
        return switch (plugin) {
            case NATIVE -> PasswordProof.nativePassword(password, scramble);
            case CACHING_SHA2 -> PasswordProof.cachingSha2(password, scramble);
            case SHA256 -> handshake.backendTls() ? terminated : plugin.keyRequest();
            case CLEAR_TEXT -> {
                if (!protectedLeg) {
                    throw new GeneralSecurityException("a clear-text password is sent only with backend.tls.ca set");
                }
                yield terminated;
            }
            case ED25519, OTHER ->
                throw new GeneralSecurityException("the proxy cannot log in by the account's plugin");
        };
    }

    @Override
    public void clientReady() {}

    @Override
    public void ended() {
        AbandonedLogin.afterResponse(legs, plugin, answerDue);
    }
}
