package io.bdrproxy.it.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import javax.crypto.Cipher;

/** The client's side of the native, SHA-2 and clear-text plugins. */
final class WireLogin {
    private final WireClient client;
    private final byte[] password;
    private final boolean tls;
    private String plugin;
    private byte[] scramble;

    WireLogin(WireClient client, String password, String plugin, byte[] scramble, boolean tls) {
        this.client = client;
        this.password = password.getBytes(UTF_8);
        this.plugin = plugin;
        this.scramble = scramble;
        this.tls = tls;
    }

    byte[] firstAnswer() {
        if (password.length == 0) {
            return password;
        }
        return switch (plugin) {
            case "mysql_native_password" ->
                xor(hash("SHA-1", password), hash("SHA-1", scramble, hash("SHA-1", hash("SHA-1", password))));
            case "caching_sha2_password" ->
                xor(hash("SHA-256", password), hash("SHA-256", hash("SHA-256", hash("SHA-256", password)), scramble));
            case "sha256_password" -> tls ? clear() : new byte[] {1};
            default -> clear();
        };
    }

    Packet finish() throws IOException {
        while (true) {
            Packet packet = client.read();
            if (packet.marker() == 0 || packet.isError()) {
                return packet;
            }
            String text = packet.text();
            if (packet.marker() == 0xFE) {
                plugin = text.substring(1, text.indexOf('\0'));
                scramble = packet.slice(plugin.length() + 2, plugin.length() + 22);
                client.send(firstAnswer());
            } else if (text.equals("\1\4")) {
                client.send(tls ? clear() : new byte[] {2});
            } else if (text.contains("PUBLIC KEY")) {
                client.send(encrypt(text.substring(1)));
            }
        }
    }

    private byte[] clear() {
        return new Bytes().add(password).zeros(1).toArray();
    }

    private byte[] encrypt(String pem) throws IOException {
        try {
            byte[] key = Base64.getMimeDecoder().decode(pem.replaceAll("-+[A-Z ]+-+", ""));
            Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
            cipher.init(Cipher.ENCRYPT_MODE, KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(key)));
            return cipher.doFinal(xor(clear(), scramble));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static byte[] hash(String algorithm, byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] xor(byte[] bytes, byte[] mask) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] ^= mask[i % mask.length];
        }
        return bytes;
    }
}
