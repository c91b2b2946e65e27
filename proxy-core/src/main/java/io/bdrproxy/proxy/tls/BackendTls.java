package io.bdrproxy.proxy.tls;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import org.jspecify.annotations.Nullable;

/** TLS on a session's backend leg. Without a CA it encrypts and verifies nothing, as the mysql client does. */
public final class BackendTls {
    private final Address address;
    private final boolean required;

    private final @Nullable Authorities authorities;
    private final Engines unverified;
    private final Distrust distrust = new Distrust();

    public BackendTls(BackendSettings settings) throws IOException {
        BackendSettings.Verification verification = settings.tls();
        this.address = settings.address();
        this.required = verification != null;

        try {
            this.authorities = verification == null
                    ? null
                    : new Authorities(verification.ca(), verification.verifyName(), distrust::authoritiesChanged);
            this.unverified = Engines.trusting(InsecureTrustManagerFactory.INSTANCE, false);
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot set up TLS to the database: " + e.getMessage(), e);
        }
    }

    /** Whether every backend leg must have TLS, whatever the client's has. */
    public boolean required() {
        return required;
    }

    public SslHandler newHandler(InetSocketAddress server) {
        Engines engines = authorities == null ? unverified : authorities.engines();
        SslHandler handler = engines.connecting(address.certifiedHost(server), server.getPort());
        if (required) {
            handler.handshakeFuture().addListener(ended -> {
                if (ended.isSuccess()) {
                    distrust.accepted();
                } else if (ended.cause().getCause() instanceof CertificateException) {
                    distrust.rejected();
                }
            });
        }
        return handler;
    }

    /** Whether the server's certificate was rejected, and nothing suggests that it would now pass. */
    public boolean distrustsServer() {
        if (authorities != null) {
            authorities.refresh();
        }
        return distrust.holds();
    }

    /** It only looks at the certificate, so nothing of a client's may pass through it. */
    public SslHandler newWatchingHandler() {
        // With no peer named, no session is resumed, so the server shows its present certificate.
        SslHandler handler = unverified.connecting(null, -1);
        handler.handshakeFuture().addListener(ended -> {
            if (ended.isSuccess()) {
                distrust.saw(handler.engine().getSession().getPeerCertificates()[0]);
            }
        });
        return handler;
    }
}
