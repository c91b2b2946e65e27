package io.bdrproxy.proxy.tls;

import io.bdrproxy.proxy.server.ProxySettings;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The certificate shown to clients. Its files are read again each second, and used once they are whole and match. */
public final class ServerCertificate implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerCertificate.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final boolean configured;
    private volatile Engines engines;
    private volatile boolean closed;

    private ServerCertificate(Engines engines, boolean configured) {
        this.configured = configured;
        this.engines = engines;
    }

    /** Fails, with a message for the operator, unless the files can be used. */
    public static void validate(ProxySettings.Certificate paths) throws IOException {
        PemFiles.read(paths).engines();
    }

    public static ServerCertificate load(ProxySettings.@Nullable Certificate paths) throws IOException {
        if (paths == null) {
            try {
                return new ServerCertificate(Identity.selfSigned().engines(), false);
            } catch (GeneralSecurityException e) {
                throw new IOException("cannot make a TLS certificate: " + e.getMessage(), e);
            }
        }
        PemFiles files = PemFiles.read(paths);
        var certificate = new ServerCertificate(files.engines(), true);
        Thread.ofVirtual().name("certificate").start(() -> certificate.watch(files));
        return certificate;
    }

    /** Whether it is the operator's, and not one that the proxy made. */
    public boolean isConfigured() {
        return configured;
    }

    public SslHandler newHandler() {
        return engines.accepting();
    }

    private void watch(PemFiles first) {
        PemFiles inUse = first;
        String complaint = "";
        while (!closed) {
            try {
                Thread.sleep(INTERVAL);
                PemFiles now = PemFiles.read(inUse.paths());
                if (!now.equals(inUse)) {
                    engines = now.engines();
                    inUse = now;
                    LOG.info(
                            "New connections get the new certificate in {}",
                            now.paths().certificate());
                }
                complaint = "";
            } catch (IOException e) {
                if (!complaint.equals(e.getMessage())) {
                    complaint = String.valueOf(e.getMessage());
                    LOG.warn("The old certificate stays in use: {}", complaint);
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
