package io.bdrproxy.proxy.tls;

import io.bdrproxy.cluster.service.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import javax.net.ssl.TrustManagerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code backend.tls.ca} holds. New engines for a new file keep TLS sessions from outliving their authority. */
final class Authorities {
    private static final Logger LOG = LoggerFactory.getLogger(Authorities.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Path file;
    private final boolean verifyName;
    private final Runnable onChange;
    private String text;
    private Engines engines;
    private long readAt = System.nanoTime();
    private String complaint = "";

    Authorities(Path file, boolean verifyName, Runnable onChange) throws IOException, GeneralSecurityException {
        this.verifyName = verifyName;
        this.file = file;
        this.onChange = onChange;
        this.text = TextFile.read(file);
        this.engines = trusting(text);
    }

    synchronized Engines engines() {
        refresh();
        return engines;
    }

    /** Logins call this on their event loop, so it reads the file at most once a second. */
    synchronized void refresh() {
        if (System.nanoTime() - readAt < INTERVAL.toNanos()) {
            return;
        }
        readAt = System.nanoTime();
        try {
            String now = TextFile.read(file);
            if (!now.equals(text)) {
                engines = trusting(now);
                text = now;
                onChange.run();
                LOG.info("New sessions verify the database by the new authorities in {}", file);
            }
            complaint = "";
        } catch (IOException | GeneralSecurityException failure) {
            if (!complaint.equals(failure.getMessage())) {
                complaint = String.valueOf(failure.getMessage());
                LOG.warn("The old authorities stay in use: {}", complaint);
            }
        }
    }

    private Engines trusting(String pem) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate authority : PemFiles.certificates(pem, file)) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return Engines.trusting(factory, verifyName);
    }
}
