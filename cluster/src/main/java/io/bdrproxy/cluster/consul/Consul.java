package io.bdrproxy.cluster.consul;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The few calls of Consul's HTTP interface that are needed. An IOException's message is for the operator. */
public final class Consul implements AutoCloseable {
    /** Consul adds up to a sixteenth, so that clients spread out. */
    private static final Duration BLOCKING = Duration.ofSeconds(10);

    private final ConsulSettings settings;
    private final Addresses addresses;

    public Consul(ConsulSettings settings) {
        this.settings = settings;
        this.addresses = new Addresses(settings);
    }

    public ConsulSettings settings() {
        return settings;
    }

    /** The keys under the prefix now, from whichever address answers. */
    public Listing read(String prefix) throws IOException {
        return listing(inTurn("kv/" + prefix + "?recurse&consistent", null));
    }

    /** The same once they are newer than the index, or after some seconds. Empty if the wait was called off. */
    Optional<Listing> await(String prefix, long index, CompletableFuture<?> calledOff) throws IOException {
        CompletableFuture<?> moved = addresses.moved();
        CompletableFuture<HttpResponse<String>> answer = addresses.send(
                "kv/" + prefix + "?recurse&consistent&index=" + index + "&wait=" + BLOCKING.toSeconds() + "s",
                null,
                BLOCKING.plus(Addresses.TIMEOUT));
        CompletableFuture.anyOf(answer, calledOff, moved)
                .exceptionally(failure -> null)
                .join();
        return answer.cancel(true) ? Optional.empty() : Optional.of(listing(get(answer)));
    }

    /** Returns the index of what was written; empty if a condition failed. An exception leaves the outcome unknown. */
    public OptionalLong commit(Transaction transaction) throws IOException {
        HttpResponse<String> response = get(addresses.send("txn", transaction.json(), Addresses.TIMEOUT));
        if (response.statusCode() != 200) {
            if (response.body().contains("Permission denied")) {
                throw new IOException(
                        "Consul denies writing under " + settings.root() + "; check consul.token's policy");
            }
            return OptionalLong.empty();
        }
        return parse(
                response,
                json -> json.getAsJsonObject().getAsJsonArray("Results").asList().stream()
                        .mapToLong(result -> result.getAsJsonObject()
                                .getAsJsonObject("KV")
                                .get("ModifyIndex")
                                .getAsLong())
                        .max());
    }

    /** It ends only by its TTL or when it is destroyed, and its locks can then be taken at once. */
    String createSession(String name) throws IOException {
        var session = new JsonObject();
        session.addProperty("Name", name);
        session.addProperty("TTL", settings.sessionTtl().toSeconds() + "s");
        session.addProperty("Behavior", "release");
        session.addProperty("LockDelay", "0s");
        // Left out, these tie the session to the gossip health of one Consul node.
        session.add("Checks", new JsonArray());
        session.add("NodeChecks", new JsonArray());
        return parse(
                inTurn("session/create", session.toString()),
                json -> json.getAsJsonObject().get("ID").getAsString());
    }

    /** False if the session has ended. */
    boolean renewSession(String id) throws IOException {
        return inTurn("session/renew/" + id, "").statusCode() == 200;
    }

    void destroySession(String id) throws IOException {
        inTurn("session/destroy/" + id, "");
    }

    private HttpResponse<String> inTurn(String path, @Nullable String body) throws IOException {
        for (int left = settings.addresses().size(); ; left--) {
            try {
                return get(addresses.send(path, body, Addresses.TIMEOUT));
            } catch (IOException failure) {
                if (left == 1 || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
            }
        }
    }

    private static HttpResponse<String> get(CompletableFuture<HttpResponse<String>> answer) throws IOException {
        try {
            return answer.get();
        } catch (ExecutionException failure) {
            throw new IOException(requireNonNull(failure.getCause()).getMessage(), failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IOException("the process is stopping", interrupted);
        }
    }

    private static Listing listing(HttpResponse<String> response) throws IOException {
        return parse(response, json -> {
            Map<String, Listing.Entry> entries = new HashMap<>();
            for (JsonElement item : response.statusCode() == 200 ? json.getAsJsonArray() : new JsonArray()) {
                JsonObject key = item.getAsJsonObject();
                entries.put(
                        key.get("Key").getAsString(),
                        new Listing.Entry(
                                Base64.getDecoder().decode(text(key, "Value")),
                                key.get("ModifyIndex").getAsLong(),
                                text(key, "Session")));
            }
            return new Listing(
                    response.headers().firstValueAsLong("X-Consul-Index").orElseThrow(), Map.copyOf(entries));
        });
    }

    private static String text(JsonObject object, String name) {
        JsonElement value = object.get(name);
        return value == null || value.isJsonNull() ? "" : value.getAsString();
    }

    private static <T> T parse(HttpResponse<String> response, Function<JsonElement, T> reader) throws IOException {
        try {
            return reader.apply(JsonParser.parseString(response.body()));
        } catch (RuntimeException malformed) {
            throw new IOException(response.uri().getAuthority() + " does not answer as Consul does", malformed);
        }
    }

    @Override
    public void close() {
        addresses.close();
    }
}
