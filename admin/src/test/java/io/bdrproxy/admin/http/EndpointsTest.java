package io.bdrproxy.admin.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.site.Health;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EndpointsTest {
    private final Address address = new Address(Loopback.HOST, Loopback.freePort());
    private final AtomicReference<Health> health = new AtomicReference<>(new Health(false, "<b>down</b>"));
    private final CompletableFuture<String> page = new CompletableFuture<>();
    private Endpoints endpoints;

    @BeforeEach
    void start() throws IOException {
        endpoints = Endpoints.start(address, health::get, health::get, () -> "up 1\n", page::join);
    }

    @AfterEach
    void stop() {
        endpoints.close();
    }

    @Test
    void readinessFollowsTheHealthAndLivenessDoesNot() throws IOException {
        assertThat(ask("GET /readyz"))
                .startsWith("HTTP/1.1 503")
                .contains("text/plain")
                .endsWith("<b>down</b>\n");
        assertThat(ask("GET /livez?verbose")).startsWith("HTTP/1.1 200");

        health.set(new Health(true, ""));

        assertThat(ask("GET /readyz")).startsWith("HTTP/1.1 200").endsWith("ready\n");
    }

    @Test
    void otherMethodsAndPathsGetTheirOwnAnswers() throws IOException {
        assertThat(ask("GET /metrics")).contains("version=0.0.4").endsWith("up 1\n");
        assertThat(ask("HEAD /readyz")).startsWith("HTTP/1.1 503").endsWith("\r\n\r\n");
        assertThat(ask("POST /livez")).startsWith("HTTP/1.1 405").contains("Allow: GET, HEAD");
        assertThat(ask("GET /livez/more")).startsWith("HTTP/1.1 404").doesNotContain("more");
    }

    @Test
    void aPageThatWaitsDelaysNoProbeAndMayLoadOnlyItsOwnFiles() throws IOException {
        Socket viewer = send("GET / HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n");
        assertThat(ask("GET /livez")).startsWith("HTTP/1.1 200");

        page.complete("<p>");
        assertThat(reply(viewer))
                .contains("text/html", "default-src 'none'")
                .doesNotContain("unsafe")
                .endsWith("<p>");
        assertThat(ask("GET /page.css")).contains("text/css", "prefers-color-scheme");
        assertThat(ask("GET /Endpoints.class")).startsWith("HTTP/1.1 404");
    }

    @Test
    void stalledRequestsDelayNoProbeAndAreCut() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            stalled.add(send("GET /livez HTTP/1.1\r\nHost: half"));
        }

        assertThat(ask("GET /livez")).startsWith("HTTP/1.1 200");

        stalled.getFirst().getOutputStream().write("\r\nConnection: close\r\n\r\n".getBytes(US_ASCII));
        assertThat(reply(stalled.removeFirst())).as("it was still open").startsWith("HTTP/1.1 200");
        for (Socket socket : stalled) {
            assertThat(reply(socket)).isEmpty();
        }
    }

    private String ask(String request) throws IOException {
        return reply(send(request + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n"));
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket(address.host(), address.port());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(US_ASCII));
        return socket;
    }

    private static String reply(Socket socket) throws IOException {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        }
    }
}
