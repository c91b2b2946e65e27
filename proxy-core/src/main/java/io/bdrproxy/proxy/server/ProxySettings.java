package io.bdrproxy.proxy.server;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.Password;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The client side of the proxy.
 *
 * @param tls the certificate shown to clients; the proxy makes its own if there is none
 * @param loginTimeout how long a login may take. Keep it under the server's {@code connect_timeout}, whose expiry
 *     counts toward blocking the proxy's address
 * @param holdTimeout how long a new connection or a command waits while there is no master to use
 * @param accounts the passwords, by user name, of those whose sessions can move to a new master
 */
public record ProxySettings(
        Address listen,
        @Nullable Certificate tls,
        int maxConnections,
        Duration loginTimeout,
        Duration holdTimeout,
        Map<String, Password> accounts) {
    public static final int DEFAULT_MAX_CONNECTIONS = 20_000;
    public static final Duration DEFAULT_LOGIN_TIMEOUT = Duration.ofSeconds(8);
    public static final Duration DEFAULT_HOLD_TIMEOUT = Duration.ofSeconds(15);

    /** PEM files of a certificate chain and its key. */
    public record Certificate(Path certificate, Path key) {}
}
