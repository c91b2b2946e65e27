package io.bdrproxy.admin.sandbox;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** PEM files: a new authority, and a certificate for 127.0.0.1 and localhost that it has signed, with its key. */
public record Certificates(Path directory) {
    static final String AUTHORITY = "ca.pem";
    static final String CERTIFICATE = "certificate.pem";
    static final String KEY = "key.pem";

    /** Making an RSA key takes longer than starting a server, so the servers of one JVM share theirs. */
    private static final class ServerKeys {
        static final KeyPair SHARED = newKeys("RSA", 2048);
    }

    public static Certificates create(Path directory) {
        return create(directory, newKeys("RSA", 2048), loopback());
    }

    /** The certificate names this host, and no address. */
    public static Certificates create(Path directory, String host) {
        return create(directory, ServerKeys.SHARED, new GeneralNames(new GeneralName(GeneralName.dNSName, host)));
    }

    private static GeneralNames loopback() {
        return new GeneralNames(new GeneralName[] {
            new GeneralName(GeneralName.iPAddress, Loopback.HOST), new GeneralName(GeneralName.dNSName, "localhost")
        });
    }

    static Certificates forServer(Path directory) {
        return create(directory, ServerKeys.SHARED, loopback());
    }

    private static KeyPair newKeys(String algorithm, int bits) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(bits);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new SandboxException("cannot make a key for " + algorithm, e);
        }
    }

    private static Certificates create(Path directory, KeyPair serverKeys, GeneralNames names) {
        try {
            KeyPair authorityKeys = newKeys("EC", 256);
            ContentSigner signer = new JcaContentSignerBuilder("SHA256withECDSA").build(authorityKeys.getPrivate());
            X500Name issuer = new X500Name("CN=bdr-proxy sandbox " + UUID.randomUUID());

            Certificates files = new Certificates(Files.createDirectories(directory));
            write(
                    files.authority(),
                    builder(issuer, BigInteger.ONE, issuer, authorityKeys)
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                            .build(signer));
            write(
                    files.certificate(),
                    builder(issuer, BigInteger.TWO, new X500Name("CN=" + Loopback.HOST), serverKeys)
                            .addExtension(Extension.subjectAlternativeName, false, names)
                            .build(signer));
            write(files.key(), new JcaPKCS8Generator(serverKeys.getPrivate(), null));
            return files;
        } catch (IOException | OperatorCreationException e) {
            throw new SandboxException("cannot make certificates in " + directory, e);
        }
    }

    public Path authority() {
        return directory.resolve(AUTHORITY);
    }

    public Path certificate() {
        return directory.resolve(CERTIFICATE);
    }

    public Path key() {
        return directory.resolve(KEY);
    }

    private static X509v3CertificateBuilder builder(
            X500Name issuer, BigInteger serial, X500Name subject, KeyPair keys) {
        Instant now = Instant.now();
        Date from = Date.from(now.minus(Duration.ofDays(1)));
        Date until = Date.from(now.plus(Duration.ofDays(365)));
        return new JcaX509v3CertificateBuilder(issuer, serial, from, until, subject, keys.getPublic());
    }

    private static void write(Path file, Object content) throws IOException {
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            writer.writeObject(content);
        }
    }
}
