package io.bdrproxy.admin.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.site.Health;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The endpoints' limits, from both sides. */
class EndpointLimitsTest {
    private static final int CONNECTIONS = 256;

    private final Address address = new Address(Loopback.HOST, Loopback.freePort());
    private final List<Socket> sockets = new ArrayList<>();
    private Endpoints endpoints;

    @BeforeEach
    void start() throws IOException {
        var health = new Health(true, "");
        endpoints = Endpoints.start(address, () -> health, () -> health, () -> "", () -> "");
    }

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        endpoints.close();
    }

    @Test
    void theHeaders() throws IOException {
        assertThat(isAnswered(16_000)).isTrue();
        assertThat(isAnswered(16_384)).isFalse();
    }

    @Test
    void theConnections() throws IOException {
        // The JDK's server keeps only 200 that are idle, so most have yet to ask.
        while (sockets.size() < CONNECTIONS - 1) {
            sockets.add(new Socket(address.host(), address.port()));
        }
        assertThat(isAnswered(0)).isTrue();
        assertThat(isAnswered(0)).isFalse();
    }

    /** It leaves the connection open. */
    private boolean isAnswered(int padding) throws IOException {
        var socket = new Socket(address.host(), address.port());
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        try {
            socket.getOutputStream()
                    .write(("GET /livez HTTP/1.1\r\nPadding: " + "x".repeat(padding) + "\r\n\r\n").getBytes(US_ASCII));
            return new String(socket.getInputStream().readNBytes(12), US_ASCII).equals("HTTP/1.1 200");
        } catch (SocketException reset) {
            return false;
        }
    }
}
