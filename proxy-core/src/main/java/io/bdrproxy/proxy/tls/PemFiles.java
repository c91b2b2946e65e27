package io.bdrproxy.proxy.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.service.TextFile;
import io.bdrproxy.proxy.server.ProxySettings;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** What a certificate's two files held at one moment. */
record PemFiles(ProxySettings.Certificate paths, String certificate, String key) {
    static PemFiles read(ProxySettings.Certificate paths) throws IOException {
        return new PemFiles(paths, TextFile.read(paths.certificate()), TextFile.read(paths.key()));
    }

    /** Fails unless both files are whole and belong together. */
    SslContext context() throws IOException {
        try {
            List<X509Certificate> chain = chain();
            PrivateKey privateKey = privateKey();
            if (!matches(privateKey, chain.getFirst())) {
                throw new IOException(
                        paths.key() + " is not the key of the first certificate in " + paths.certificate());
            }
            return SslContextBuilder.forServer(privateKey, chain).build();
        } catch (GeneralSecurityException e) {
            throw new IOException(paths.certificate() + " and its key cannot be used: " + e.getMessage(), e);
        }
    }

    private List<X509Certificate> chain() throws IOException, GeneralSecurityException {
        List<X509Certificate> chain = new ArrayList<>();
        for (Object entry : entries(certificate, paths.certificate())) {
            if (entry instanceof X509CertificateHolder holder) {
                chain.add(new JcaX509CertificateConverter().getCertificate(holder));
            }
        }
        if (chain.isEmpty()) {
            throw new IOException(paths.certificate() + " holds no PEM certificate");
        }
        return chain;
    }

    private PrivateKey privateKey() throws IOException {
        for (Object entry : entries(key, paths.key())) {
            Object found = entry instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : entry;
            if (found instanceof PrivateKeyInfo info) {
                return new JcaPEMKeyConverter().getPrivateKey(info);
            }
        }
        throw new IOException(paths.key() + " holds no PEM private key without a passphrase");
    }

    private static List<Object> entries(String pem, Path file) throws IOException {
        List<Object> entries = new ArrayList<>();
        try (var parser = new PEMParser(new StringReader(pem))) {
            for (Object entry = parser.readObject(); entry != null; entry = parser.readObject()) {
                entries.add(entry);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            throw new IOException(file + " is not a whole PEM file", e);
        }
        return entries;
    }

    private static boolean matches(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
            return false;
        }
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        byte[] sample = "bdr-proxy".getBytes(UTF_8);
        signature.initSign(key);
        signature.update(sample);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        signature.update(sample);
        return signature.verify(signed);
    }

    /** The key stays out of any message. */
    @Override
    public String toString() {
        return paths.toString();
    }
}
