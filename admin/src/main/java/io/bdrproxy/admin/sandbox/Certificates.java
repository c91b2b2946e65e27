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

    public static Certificates create(Path directory) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            KeyPair authorityKeys = generator.generateKeyPair();
            KeyPair serverKeys = generator.generateKeyPair();
            ContentSigner signer = new JcaContentSignerBuilder("SHA256withRSA").build(authorityKeys.getPrivate());
            X500Name issuer = new X500Name("CN=bdr-proxy sandbox " + UUID.randomUUID());
            GeneralNames names = new GeneralNames(new GeneralName[] {
                new GeneralName(GeneralName.iPAddress, Loopback.HOST), new GeneralName(GeneralName.dNSName, "localhost")
            });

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
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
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
