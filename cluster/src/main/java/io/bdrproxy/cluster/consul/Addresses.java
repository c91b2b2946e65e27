package io.bdrproxy.cluster.consul;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends requests to one of Consul's addresses, and moves to the next when that one fails. */
final class Addresses implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Consul's own answers that a key or a session is missing, and that a transaction's condition failed. */
    private static final Set<Integer> ANSWERS = Set.of(200, 404, 409);

    private static final int LONGEST_CAUSE = 200;

    private final ConsulSettings settings;
    private @Nullable HttpClient client;
    private int turn;
    private CompletableFuture<Void> moved = new CompletableFuture<>();

    Addresses(ConsulSettings settings) {
        this.settings = settings;
    }

    /** Completes when the present address is given up. */
    synchronized CompletableFuture<Void> moved() {
        return moved;
    }

    /**
     * Asks the present address. A failure is an IOException for the operator.
     *
     * @param body null to GET
     */
    CompletableFuture<HttpResponse<String>> send(String path, @Nullable String body, Duration timeout) {
        int used;
        synchronized (this) {
            used = turn;
        }
        URI address = settings.addresses().get(used);
        var answer = new CompletableFuture<HttpResponse<String>>();
        CompletableFuture<HttpResponse<String>> exchange;
        try {
            exchange = client().sendAsync(request(address, path, body), HttpResponse.BodyHandlers.ofString());
        } catch (IOException failure) {
            return CompletableFuture.failedFuture(failure);
        }
        // The client's own time limit ends with the headers.
        var unused = exchange.copy()
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((response, failure) -> {
                    if (failure == null && ANSWERS.contains(response.statusCode())) {
                        answer.complete(response);
                    } else if (!answer.isDone()) {
                        leave(used);
                        answer.completeExceptionally(new IOException(
                                "Consul at " + address + " " + (failure == null ? refusal(response) : cause(failure))));
                    }
                });
        var unusedToo = answer.whenComplete((response, failure) -> exchange.cancel(true));
        return answer;
    }

    private HttpRequest request(URI address, String path, @Nullable String body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + "/v1/" + path));
        String token = settings.token().read().strip();
        if (!token.matches("\\p{Graph}*")) {
            throw new IOException("consul.token holds a character that no token has");
        }
        if (!token.isEmpty()) {
            request.header("X-Consul-Token", token);
        }
        return (body == null ? request.GET() : request.PUT(HttpRequest.BodyPublishers.ofString(body))).build();
    }

    private synchronized HttpClient client() throws IOException {
        if (client == null) {
            HttpClient.Builder builder = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .connectTimeout(TIMEOUT);
            Path ca = settings.ca();
            if (ca != null) {
                try {
                    var trust = SslContextBuilder.forClient()
                            .sslProvider(SslProvider.JDK)
                            .trustManager(ca.toFile());
                    builder.sslContext(((JdkSslContext) trust.build()).context());
                } catch (IllegalArgumentException unreadable) {
                    throw new IOException(ca + " is not a PEM file of certificates", unreadable);
                }
            }
            client = builder.build();
        }
        return client;
    }

    private void leave(int used) {
        CompletableFuture<Void> told = null;
        synchronized (this) {
            if (turn == used && settings.addresses().size() > 1) {
                turn = (turn + 1) % settings.addresses().size();
                told = moved;
                moved = new CompletableFuture<>();
            }
        }
        if (told != null) {
            told.complete(null);
        }
    }

    private static String refusal(HttpResponse<String> response) {
        String text = response.body().strip().replaceAll("\\p{Cntrl}", " ");
        return "answered " + response.statusCode() + ": " + text.substring(0, Math.min(text.length(), LONGEST_CAUSE))
                + (response.statusCode() == 403 ? "; check consul.token and its policy" : "");
    }

    private String cause(Throwable failure) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        if (causes.stream().anyMatch(SSLException.class::isInstance)) {
            // The next request reads the CA file again, which may have been replaced.
            close();
            return "failed in TLS: " + causes.getLast().getMessage() + "; check consul.tls.ca";
        }
        if (causes.stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "cannot be looked up";
        }
        return causes.stream().anyMatch(ConnectException.class::isInstance)
                ? "cannot be connected to"
                : "does not answer";
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.shutdown();
            client = null;
        }
    }
}
