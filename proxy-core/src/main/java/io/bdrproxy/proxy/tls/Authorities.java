package io.bdrproxy.proxy.tls;

import io.bdrproxy.cluster.service.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code backend.tls.ca} holds. A new context for a new file keeps TLS sessions from outliving their authority. */
final class Authorities {
    private static final Logger LOG = LoggerFactory.getLogger(Authorities.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Path file;
    private final Runnable onChange;
    private String text;
    private SSLContext context;
    private long readAt = System.nanoTime();
    private String complaint = "";

    Authorities(Path file, Runnable onChange) throws IOException, GeneralSecurityException {
        this.file = file;
        this.onChange = onChange;
        this.text = TextFile.read(file);
        this.context = trusting(text, file);
    }

    synchronized SSLContext context() {
        refresh();
        return context;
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
                context = trusting(now, file);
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

    private static SSLContext trusting(String pem, Path file) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate authority : PemFiles.certificates(pem, file)) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, factory.getTrustManagers(), null);
        return context;
    }
}
