package io.bdrproxy.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.site.Health;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves {@code /livez}, {@code /readyz} and {@code /metrics} from what the process already knows. */
public final class Endpoints implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";
    private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

    /** The JDK's server takes its limits from system properties alone. Times are in seconds. */
    private static final Map<String, String> LIMITS = Map.of(
            "sun.net.httpserver.maxReqTime", "5",
            "sun.net.httpserver.maxRspTime", "10",
            "sun.net.httpserver.maxReqHeaderSize", "16384",
            "sun.net.httpserver.nodelay", "true",
            "jdk.httpserver.maxConnections", "256");

    private final HttpServer server;
    private final Supplier<Health> health;
    private final Supplier<Health> started;
    private final Supplier<String> metrics;
    // A thread for each request in progress, so that a slow client never delays a probe.
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("http-", 1).daemon().factory());

    private Endpoints(HttpServer server, Supplier<Health> health, Supplier<Health> started, Supplier<String> metrics) {
        this.server = server;
        this.health = health;
        this.started = started;
        this.metrics = metrics;
    }

    /** Starts serving. Neither supplier may block. An exception's message is for the operator. */
    public static Endpoints start(
            Address address, Supplier<Health> health, Supplier<Health> started, Supplier<String> metrics)
            throws IOException {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        var endpoints = new Endpoints(bind(address), health, started, metrics);
        endpoints.server.setExecutor(endpoints.threads);
        endpoints.server.createContext("/", endpoints::handle);
        endpoints.server.start();
        return endpoints;
    }

    private static HttpServer bind(Address address) throws IOException {
        try {
            return HttpServer.create(new InetSocketAddress(InetAddress.getByName(address.host()), address.port()), 0);
        } catch (IOException failure) {
            String cause = failure instanceof UnknownHostException ? "unknown host" : failure.getMessage();
            throw new IOException("cannot serve http on " + address + ": " + cause, failure);
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            Reply reply;
            if (head || exchange.getRequestMethod().equals("GET")) {
                reply = reply(exchange.getRequestURI().getPath());
            } else {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                reply = new Reply(405, TEXT, "only GET and HEAD are served\n");
            }
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", reply.type());
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            exchange.sendResponseHeaders(reply.status(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply reply(String path) {
        return switch (path) {
            case "/livez" -> new Reply(200, TEXT, "alive\n");
            case "/readyz" -> probe(health.get());
            case "/startupz" -> probe(started.get());
            case "/metrics" -> new Reply(200, PROMETHEUS, metrics.get());
            default -> new Reply(path.equals("/") ? 200 : 404, TEXT, "bdr-proxy serves /livez, /readyz and /metrics\n");
        };
    }

    private static Reply probe(Health now) {
        return new Reply(now.ready() ? 200 : 503, TEXT, (now.detail().isEmpty() ? "ready" : now.detail()) + "\n");
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private record Reply(int status, String type, String body) {}
}
