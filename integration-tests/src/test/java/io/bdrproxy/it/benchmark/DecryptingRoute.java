package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An HAProxy that decrypts and encrypts each byte, as the proxy must. It cannot join MySQL's TLS, which starts in the
 * middle of the login, so a second HAProxy stands on both sides of it and wraps a plain session. Only the first one's
 * CPU counts, and the route's rate means nothing.
 */
final class DecryptingRoute {
    private static final String DEFAULTS = """
            defaults
                mode tcp
                timeout connect 10s
                timeout client 1h
                timeout server 1h
            """;

    private DecryptingRoute() {}

    static Route start(Database database, Path directory) throws IOException {
        Certificates certificates = database.server().certificates();
        Path identity = Files.writeString(
                directory.resolve("identity.pem"),
                Files.readString(certificates.certificate()) + Files.readString(certificates.key()));
        int entrance = Loopback.freePort();
        int middle = Loopback.freePort();
        int exit = Loopback.freePort();
        Running measured = haproxy(directory, middle, """
                listen middle
                    bind %1$s:%2$d ssl crt %4$s
                    server exit %1$s:%3$d ssl verify none
                """.formatted(Loopback.HOST, middle, exit, identity));
        // Like sysbench, the entrance resumes no TLS session.
        Running wrapping = haproxy(directory, exit, """
                listen entrance
                    bind %1$s:%2$d
                    server middle %1$s:%3$d ssl verify none no-ssl-reuse
                listen exit
                    bind %1$s:%4$d ssl crt %5$s
                    server database %6$s
                """.formatted(
                        Loopback.HOST,
                        entrance,
                        middle,
                        exit,
                        identity,
                        database.server().address()));
        return new Route("HAProxy with TLS", entrance, measured.pid(), () -> {
            wrapping.close();
            measured.close();
        });
    }

    private static Running haproxy(Path directory, int lastPort, String sections) throws IOException {
        Path file = Files.writeString(
                directory.resolve("haproxy-" + lastPort + ".cfg"), "global\n    maxconn 256\n" + DEFAULTS + sections);
        return Route.awaitListening(
                Command.tool("haproxy", "-db", "-f", file.toString()).start(), lastPort);
    }
}
