package io.bdrproxy.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.site.Health;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves the probes and the metrics from what the process already knows, and the status page. */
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

    /** The page may load its own style, script and icon, and fetch itself again; nothing else. */
    private static final String POLICY = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final HttpServer server;
    private final Supplier<Health> health;
    private final Supplier<Health> started;
    private final Supplier<String> metrics;
    private final Supplier<String> page;
    // A thread for each request in progress, so that a slow client never delays a probe.
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("http-", 1).daemon().factory());

    private Endpoints(
            HttpServer server,
            Supplier<Health> health,
            Supplier<Health> started,
            Supplier<String> metrics,
            Supplier<String> page) {
        this.server = server;
        this.health = health;
        this.started = started;
        this.metrics = metrics;
        this.page = page;
    }

    /** Starts serving. Only the page may block. An exception's message is for the operator. */
    public static Endpoints start(
            Address address,
            Supplier<Health> health,
            Supplier<Health> started,
            Supplier<String> metrics,
            Supplier<String> page)
            throws IOException {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        var endpoints = new Endpoints(bind(address), health, started, metrics, page);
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
            exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
            exchange.sendResponseHeaders(reply.status(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply reply(String path) throws IOException {
        return switch (path) {
            case "/livez" -> new Reply(200, TEXT, "alive\n");
            case "/readyz" -> probe(health.get());
            case "/startupz" -> probe(started.get());
            case "/metrics" -> new Reply(200, PROMETHEUS, metrics.get());
            case "/" -> new Reply(200, "text/html; charset=utf-8", page.get());
            case "/page.css" -> asset("page.css", "text/css; charset=utf-8");
            case "/page.js" -> asset("page.js", "text/javascript; charset=utf-8");
            case "/icon.svg" -> asset("icon.svg", "image/svg+xml");
            default -> new Reply(404, TEXT, "bdr-proxy serves /, /livez, /startupz, /readyz and /metrics\n");
        };
    }

    private static Reply asset(String name, String type) throws IOException {
        try (InputStream file = requireNonNull(Endpoints.class.getResourceAsStream(name), name)) {
            return new Reply(200, type, new String(file.readAllBytes(), UTF_8));
        }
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
