package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.proxy.tls.BackendTls;
import io.bdrproxy.proxy.tls.ServerCertificate;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * What every login shares.
 *
 * @param passwordKeys the RSA keys that plain clients are given in place of the server's, if their backend leg has TLS
 * @param withheld the capabilities that are not offered to clients
 */
public record LoginRules(
        ServerCertificate certificate,
        BackendTls backendTls,
        @Nullable KeyPair passwordKeys,
        long withheld) {
    /** Room for 64 KB of connection attributes, and a token or a Kerberos ticket. */
    static final int MAX_PACKET = 256 << 10;

    /** A client that caches column definitions would miss a change between two servers' prepares of a statement. */
    public static LoginRules of(ServerCertificate certificate, BackendTls backendTls, boolean sessionsMove) {
        return new LoginRules(
                certificate,
                backendTls,
                backendTls.required() ? newKeys() : null,
                sessionsMove ? Capabilities.MARIADB_CACHE_METADATA : 0);
    }

    private static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has RSA", e);
        }
    }
}
