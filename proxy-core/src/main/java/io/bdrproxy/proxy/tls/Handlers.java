package io.bdrproxy.proxy.tls;

import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLEngine;

/** What TLS has in common on both legs. Netty's own contexts are not used, as they load the JDK's whole trust store. */
final class Handlers {
    private Handlers() {}

    static SslHandler of(SSLEngine engine) {
        var handler = new SslHandler(engine);
        // The login's deadline covers the handshake.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }
}
