package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.auth.AuthStep;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.LoginRequest;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import java.security.GeneralSecurityException;
import java.util.function.Consumer;

/** Relays one exchange of a login or a COM_CHANGE_USER, and hands on the server's last word unsent. */
public final class Authentication implements Phase {
    /** Well under the 256 at which a packet's number would wrap, and the server take it for a command. */
    private static final int MAX_PACKETS = 100;

    private final Legs legs;
    private final Handshake handshake;
    private final PasswordBridge bridge;
    private final Consumer<byte[]> next;
    private AuthPlugin plugin = AuthPlugin.OTHER;
    private boolean answerDue;
    private String user = "";
    private int packets;
    private byte[] firstAnswer = new byte[0];

    /** @param next takes the OK or the error */
    public Authentication(Legs legs, LoginRules rules, Handshake handshake, Consumer<byte[]> next) {
        this.legs = legs;
        this.handshake = handshake;
        this.bridge = new PasswordBridge(legs, handshake, rules.passwordKeys());
        this.next = next;
    }

    public void start(LoginRequest sent, boolean changeUser) {
        LoginRequest request = changeUser && handshake.speaksForOldClient()
                ? sent.namingItsPlugin(handshake.capabilities(), true)
                : sent;
        plugin = AuthPlugin.named(request.plugin());
        firstAnswer = request.answer();
        user = request.user();
        boolean withhold = bridge.isNeeded() && (plugin == AuthPlugin.SHA256 || plugin == AuthPlugin.CLEAR_TEXT);
        withhold |= plugin == AuthPlugin.NATIVE && !plugin.takesAnswerOf(request.answerLength());
        byte[] payload = withhold ? request.askingForSwitch() : request.payload();
        if (changeUser) {
            legs.backend().sendCommand(payload);
        } else {
            legs.backend().send(payload);
        }
        legs.enter(this);
    }

    @Override
    public void backendReady() {
        while (!legs.ended()) {
            byte[] packet = legs.backend().receive();
            if (packet == null) {
                return;
            }
            AuthStep step = AuthStep.parse(packet, plugin);
            if (step instanceof AuthStep.Accepted || step instanceof AuthStep.Denied) {
                answerDue = false;
                if (step instanceof AuthStep.Denied) {
                    next.accept(packet);
                } else {
                    Runnable accept = () -> next.accept(packet);
                    legs.withholding().ifPresentOrElse(replies -> replies.admit(user, accept, this::turnAway), accept);
                }
                return;
            }
            answerDue = !(step instanceof AuthStep.CacheHit);
            if (step instanceof AuthStep.Switch change) {
                plugin = change.plugin();
            }
            if (step instanceof AuthStep.Switch && handshake.speaksForOldClient()) {
                if (plugin == AuthPlugin.NATIVE) {
                    // The server repeats the greeting's scramble, which the client has already answered.
                    legs.backend().send(firstAnswer);
                    answerDue = false;
                    continue;
                }
                legs.fail(
                        ClientError.NEEDS_PLUGIN.saying(
                                "Client does not support authentication protocol requested by server"),
                        CloseCause.LOGIN_DENIED,
                        "");
                return;
            }
            if (plugin == AuthPlugin.CLEAR_TEXT && exposesClearText()) {
                refuse("this account sends its password in clear text, and the database offers no TLS to protect it");
                return;
            }
            try {
                if (bridge.fromServer(step, plugin)) {
                    answerDue = false;
                } else {
                    legs.client().send(packet);
                }
            } catch (GeneralSecurityException e) {
                refuse("the password cannot be encrypted with the database's RSA key");
            }
        }
    }

    /** A command that the client sent ahead of the server's OK stays in the inbox, to be screened like any other. */
    @Override
    public void clientReady() {
        while (!legs.ended() && !legs.client().atCommand()) {
            byte[] packet = legs.client().receiveInTurn(LoginRules.MAX_PACKET);
            if (packet == null) {
                return;
            }
            if (++packets > MAX_PACKETS) {
                throw new MalformedPacketException("the login has more than " + MAX_PACKETS + " steps");
            }
            try {
                byte[] answer = plugin.takesAnswerOf(packet.length) ? packet : plugin.wrongAnswer();
                answerDue = !bridge.fromClient(answer, plugin);
            } catch (GeneralSecurityException e) {
                refuse("the password was encrypted with the database's RSA key, but only the proxy's works here. Use"
                        + " TLS, or let the client ask for the key");
            }
        }
    }

    /** The client believes that its TLS reaches the server. */
    private boolean exposesClearText() {
        return handshake.clientTls()
                && !handshake.backendTls()
                && !legs.backend().peer().isLoopbackAddress();
    }

    private void turnAway(String why) {
        legs.fail(
                ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy cannot let this session in: " + why),
                CloseCause.BACKEND_UNREACHABLE);
    }

    private void refuse(String why) {
        legs.fail(ClientError.ACCESS_DENIED.saying("Access denied by bdr-proxy: " + why), CloseCause.LOGIN_UNSAFE);
    }

    @Override
    public void ended() {
        AbandonedLogin.afterResponse(legs, plugin, answerDue);
    }
}
