package io.bdrproxy.proxy.tls;

import java.security.cert.Certificate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A server counts each handshake that we break off over its certificate toward blocking our address. So after one, the
 * next is tried only when the server shows another certificate, or after a pause that doubles.
 */
final class Distrust {
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);

    private boolean rejected;
    private long since;
    private Duration pause = FIRST_PAUSE;
    private @Nullable Certificate shown;

    synchronized boolean holds() {
        if (rejected && System.nanoTime() - since > pause.toNanos()) {
            rejected = false;
            pause = pause.multipliedBy(2);
        }
        return rejected;
    }

    synchronized void rejected() {
        rejected = true;
        since = System.nanoTime();
    }

    synchronized void accepted() {
        rejected = false;
        pause = FIRST_PAUSE;
        shown = null;
    }

    /** Takes the certificate of a handshake that verified nothing. The first may be newer than the rejected one. */
    synchronized void saw(Certificate certificate) {
        if (!certificate.equals(shown)) {
            shown = certificate;
            rejected = false;
        }
    }
}
