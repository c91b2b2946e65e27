package io.bdrproxy.proxy.tls;

import io.netty.handler.ssl.SslHandler;

/** What the TLS handlers of both legs have in common. */
final class Handlers {
    private Handlers() {}

    /** The login's deadline covers the handshake, so it needs no timer of its own. */
    static SslHandler tuned(SslHandler handler) {
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }
}
