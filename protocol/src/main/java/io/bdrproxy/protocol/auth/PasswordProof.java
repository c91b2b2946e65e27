package io.bdrproxy.protocol.auth;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** A client's answer to the scramble, for the plugins that hash it with the password. */
public final class PasswordProof {
    private static final int SCRAMBLE_LENGTH = 20;

    private PasswordProof() {}

    public static byte[] nativePassword(byte[] password, byte[] scramble) {
        byte[] once = hash("SHA-1", password);
        return xor(once, hash("SHA-1", Arrays.copyOf(scramble, SCRAMBLE_LENGTH), hash("SHA-1", once)));
    }

    public static byte[] cachingSha2(byte[] password, byte[] scramble) {
        byte[] once = hash("SHA-256", password);
        return xor(once, hash("SHA-256", hash("SHA-256", once), Arrays.copyOf(scramble, SCRAMBLE_LENGTH)));
    }

    private static byte[] hash(String algorithm, byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            Arrays.stream(parts).forEach(digest::update);
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    private static byte[] xor(byte[] left, byte[] right) {
        for (int i = 0; i < left.length; i++) {
            left[i] ^= right[i];
        }
        return left;
    }
}
