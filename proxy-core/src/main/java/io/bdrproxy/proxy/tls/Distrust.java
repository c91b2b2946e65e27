package io.bdrproxy.proxy.tls;

import io.bdrproxy.cluster.service.Backoff;
import java.security.cert.Certificate;
import org.jspecify.annotations.Nullable;

/** Holds handshakes back after a rejected certificate, until the server shows another or the pause is over. */
final class Distrust {
    private final Backoff backoff = new Backoff();
    private @Nullable Certificate shown;

    boolean holds() {
        return backoff.holds();
    }

    void rejected() {
        backoff.failed();
    }

    void authoritiesChanged() {
        backoff.lift();
    }

    synchronized void accepted() {
        backoff.reset();
        shown = null;
    }

    /** Takes the certificate of a handshake that verified nothing. The first may be newer than the rejected one. */
    synchronized void saw(Certificate certificate) {
        if (!certificate.equals(shown)) {
            shown = certificate;
            backoff.lift();
        }
    }
}
