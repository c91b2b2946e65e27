package io.bdrproxy.proxy.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.ssl.OpenSslCachingX509KeyManagerFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.security.auth.x500.X500Principal;

/** A certificate chain and its key. */
record Identity(PrivateKey key, List<Certificate> chain) {
    private static final byte[] ECDSA_WITH_SHA256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");

    /** What the proxy shows when it is given no certificate, as the server does. The key never leaves memory. */
    static Identity selfSigned() throws GeneralSecurityException {
        return selfSigned("bdr-proxy auto-generated certificate", 256);
    }

    static Identity selfSigned(String commonName, int curveBits) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(curveBits);
        KeyPair keys = generator.generateKeyPair();
        byte[] name = new X500Principal("CN=" + commonName).getEncoded();
        byte[] content = Der.value(
                Der.SEQUENCE,
                Der.value(Der.INTEGER, new BigInteger(63, new SecureRandom()).toByteArray()),
                ECDSA_WITH_SHA256,
                name,
                Der.value(
                        Der.SEQUENCE,
                        Der.value(Der.UTC_TIME, "200101000000Z".getBytes(US_ASCII)),
                        // RFC 5280's way to say that it does not expire.
                        Der.value(Der.GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII))),
                name,
                keys.getPublic().getEncoded());
        byte[] signature = Der.value(Der.BIT_STRING, new byte[1], sign(keys.getPrivate(), content));
        byte[] certificate = Der.value(Der.SEQUENCE, content, ECDSA_WITH_SHA256, signature);
        return new Identity(keys.getPrivate(), certificates(certificate));
    }

    static List<Certificate> certificates(byte[] encoded) throws GeneralSecurityException {
        return List.copyOf(
                CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(encoded)));
    }

    /** Whether the key is that of the first certificate. */
    boolean matches() throws GeneralSecurityException {
        byte[] sample = new byte[16];
        Signature signature = signature(key);
        signature.initVerify(chain.getFirst().getPublicKey());
        signature.update(sample);
        return signature.verify(sign(key, sample));
    }

    Engines engines() throws GeneralSecurityException, IOException {
        // The store lives only in memory, and PKCS #12 would spend ten thousand hash rounds on protecting it.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("proxy", key, new char[0], chain.toArray(Certificate[]::new));
        // Or BoringSSL would parse the key again for each handshake.
        KeyManagerFactory keys = new OpenSslCachingX509KeyManagerFactory(KeyManagerFactory.getInstance("SunX509"));
        keys.init(store, new char[0]);
        return Engines.showing(keys, chain.getFirst().getPublicKey());
    }

    private static byte[] sign(PrivateKey key, byte[] content) throws GeneralSecurityException {
        Signature signature = signature(key);
        signature.initSign(key);
        signature.update(content);
        return signature.sign();
    }

    private static Signature signature(PrivateKey key) throws GeneralSecurityException {
        return Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
    }

    /** The key stays out of any message. */
    @Override
    public String toString() {
        return "a certificate and its key";
    }
}
