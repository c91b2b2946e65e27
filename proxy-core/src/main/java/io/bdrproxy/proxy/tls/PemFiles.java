package io.bdrproxy.proxy.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.cluster.service.TextFile;
import io.bdrproxy.proxy.server.ProxySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a certificate's two files held at one moment. */
record PemFiles(ProxySettings.Certificate paths, String certificate, String key) {
    private static final Pattern CERTIFICATE = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-*[A-Z ]*-*");
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END ");

    static PemFiles read(ProxySettings.Certificate paths) throws IOException {
        return new PemFiles(paths, TextFile.read(paths.certificate()), TextFile.read(paths.key()));
    }

    /** The certificates in a file's text, whatever else stands between them. */
    static List<Certificate> certificates(String pem, Path file) throws IOException {
        List<Certificate> found = new ArrayList<>();
        try {
            for (Matcher block = CERTIFICATE.matcher(pem); block.find(); ) {
                found.addAll(Identity.certificates(block.group().getBytes(US_ASCII)));
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(file + " is not a whole PEM file", e);
        }
        if (found.isEmpty()) {
            throw new IOException(file + " holds no PEM certificate");
        }
        return found;
    }

    /** Fails unless both files are whole and belong together. */
    Engines engines() throws IOException {
        List<Certificate> chain = certificates(certificate, paths.certificate());
        Matcher block = KEY.matcher(key);
        if (!block.find()) {
            throw new IOException(paths.key() + " holds no whole PEM private key without a passphrase");
        }
        try {
            PublicKey publicKey = chain.getFirst().getPublicKey();
            byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
            var specification = new PKCS8EncodedKeySpec(block.group(1) == null ? encoded : wrap(encoded, publicKey));
            var identity = new Identity(
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(specification), chain);
            if (identity.matches()) {
                return identity.engines();
            }
            throw mismatch();
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw mismatch();
        }
    }

    /** OpenSSL's older forms of a key lack only the name of the algorithm, which the certificate has. */
    private static byte[] wrap(byte[] bareKey, PublicKey publicKey) {
        return Der.value(
                Der.SEQUENCE,
                Der.value(Der.INTEGER, new byte[1]),
                Der.firstOf(publicKey.getEncoded()),
                Der.value(Der.OCTET_STRING, bareKey));
    }

    private IOException mismatch() {
        return new IOException(paths.key() + " is not the key of the first certificate in " + paths.certificate());
    }

    /** The key stays out of any message. */
    @Override
    public String toString() {
        return paths.toString();
    }
}
