package io.bdrproxy.protocol.auth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.protocol.frame.PayloadWriter;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import javax.crypto.Cipher;

/** How the SHA-2 plugins carry a password where there is no TLS: masked by the scramble, then under RSA. */
public final class PasswordCipher {
    private static final String RSA = "RSA/ECB/OAEPWithSHA-1AndMGF1Padding";
    private static final int SCRAMBLE_LENGTH = 20;

    private PasswordCipher() {}

    public static byte[] encrypt(byte[] password, byte[] scramble, byte[] publicKeyPem)
            throws GeneralSecurityException {
        String base64 = new String(publicKeyPem, US_ASCII).replaceAll("-----[A-Z ]+-----", "");
        byte[] encoded;
        try {
            encoded = Base64.getMimeDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw new InvalidKeySpecException("the server's RSA key is not in PEM form", e);
        }
        Cipher cipher = Cipher.getInstance(RSA);
        cipher.init(Cipher.ENCRYPT_MODE, KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(encoded)));
        return cipher.doFinal(mask(password, scramble));
    }

    public static byte[] decrypt(byte[] encrypted, byte[] scramble, KeyPair keys) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(RSA);
        cipher.init(Cipher.DECRYPT_MODE, keys.getPrivate());
        return mask(cipher.doFinal(encrypted), scramble);
    }

    /** The packet by which a server hands out its key. */
    public static byte[] keyPacket(KeyPair keys) {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'})
                .encodeToString(keys.getPublic().getEncoded());
        return new PayloadWriter()
                .int1(1)
                .text("-----BEGIN PUBLIC KEY-----\n" + base64 + "\n-----END PUBLIC KEY-----\n")
                .toBytes();
    }

    private static byte[] mask(byte[] password, byte[] scramble) {
        byte[] masked = new byte[password.length];
        for (int i = 0; i < masked.length; i++) {
            masked[i] = (byte) (password[i] ^ scramble[i % SCRAMBLE_LENGTH]);
        }
        return masked;
    }
}
