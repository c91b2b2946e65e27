package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.auth.AuthPlugin;
import io.bdrproxy.protocol.auth.AuthStep;
import io.bdrproxy.protocol.auth.PasswordCipher;
import io.bdrproxy.proxy.leg.Legs;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The SHA-2 plugins send the password as it is under TLS, and under RSA otherwise. When only one leg has TLS, client
 * and server each expect the other form, so the proxy converts it.
 */
final class PasswordBridge {
    private final Legs legs;
    private final Handshake handshake;
    private final @Nullable KeyPair ownKeys;
    private byte[] scramble;
    private boolean passwordDue;
    private byte @Nullable [] awaitingKey;

    PasswordBridge(Legs legs, Handshake handshake, @Nullable KeyPair ownKeys) {
        this.legs = legs;
        this.handshake = handshake;
        this.ownKeys = ownKeys;
        this.scramble = handshake.greeting().scramble();
    }

    boolean isNeeded() {
        return handshake.clientTls() != handshake.backendTls();
    }

    /** Returns whether the packet was the bridge's, and is not for the client. */
    boolean fromServer(AuthStep step, AuthPlugin plugin) throws GeneralSecurityException {
        byte[] password = awaitingKey;
        if (password != null && step instanceof AuthStep.Data(byte[] key)) {
            awaitingKey = null;
            legs.backend().send(PasswordCipher.encrypt(password, scramble, key));
            return true;
        }
        if (step instanceof AuthStep.Switch change) {
            scramble = Arrays.copyOf(change.scramble(), scramble.length);
        }
        passwordDue = isNeeded()
                && (step instanceof AuthStep.CacheMiss
                        || (step instanceof AuthStep.Switch && plugin == AuthPlugin.SHA256));
        return false;
    }

    /** Passes the packet on in the form that the server expects. Returns whether the server was sent anything. */
    boolean fromClient(byte[] packet, AuthPlugin plugin) throws GeneralSecurityException {
        boolean emptyPassword = packet.length == 0 || (packet.length == 1 && packet[0] == 0);
        if (!passwordDue || emptyPassword) {
            legs.backend().send(packet);
        } else if (handshake.clientTls() || ownKeys == null) {
            awaitingKey = packet;
            legs.backend().send(plugin.keyRequest());
        } else if (Arrays.equals(packet, plugin.keyRequest())) {
            legs.client().send(PasswordCipher.keyPacket(ownKeys));
            return false;
        } else {
            legs.backend().send(PasswordCipher.decrypt(packet, scramble, ownKeys));
        }
        passwordDue = false;
        return true;
    }
}
