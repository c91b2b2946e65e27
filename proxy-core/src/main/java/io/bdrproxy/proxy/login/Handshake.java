package io.bdrproxy.proxy.login;

import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Greeting;
import org.jspecify.annotations.Nullable;

/** What client and server agreed before anyone was authenticated. It holds for the life of the session. The capabilities are those of the backend leg, and the compression that of the client's. */
public record Handshake(
        Greeting greeting,
        Capabilities capabilities,
        boolean clientTls,
        boolean backendTls,
        @Nullable Compression compression) {
    /** MySQL counts it as a broken handshake if a client that knows no plugins needs one, so the proxy speaks for such a client. HAProxy's health check is one. */
    boolean speaksForOldClient() {
        return !capabilities.has(Capabilities.PLUGIN_AUTH)
                && greeting.capabilities().has(Capabilities.MYSQL);
    }
}
