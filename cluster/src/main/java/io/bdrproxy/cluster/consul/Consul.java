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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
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
        return readable(prefix, listing(inTurn("kv/" + prefix + "?recurse&consistent", null)));
    }

    /** A listing leaves out in silence what the token may not read. A request for one key is refused instead. */
    private Listing readable(String prefix, Listing listing) throws IOException {
        if (listing.entries().isEmpty()) {
            inTurn("kv/" + prefix, null);
        }
        return listing;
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
        return answer.cancel(true) ? Optional.empty() : Optional.of(readable(prefix, listing(get(answer))));
    }

    /** False if a condition failed. An exception leaves the outcome unknown. */
    public boolean commit(Transaction transaction) throws IOException {
        HttpResponse<String> response = get(addresses.send("txn", transaction.json(), Addresses.TIMEOUT));
        if (response.statusCode() != 200 && response.body().contains("Permission denied")) {
            throw new IOException("Consul denies writing under " + settings.root() + "; check consul.token's policy");
        }
        return response.statusCode() == 200;
    }

    /** Throws unless the token allows all that this agent does. It writes no key, and ends the session that it makes. */
    public void tryAgentRights(String site, String server) throws IOException {
        // No session has this id, so nothing is written. Consul weighs the policy first.
        var doomed = new Transaction()
                .held(settings.mandateKey(site), UUID.randomUUID().toString());
        List.of(
                        settings.documentKey(),
                        settings.documentInForceKey(),
                        settings.mandateKey(site),
                        settings.reportKey(site, server))
                .forEach(key -> doomed.set(key, ""));
        commit(doomed);
        try {
            destroySession(createSession("bdr-proxy check"));
        } catch (IOException failure) {
            throw new IOException("the agent would get no session: " + failure.getMessage(), failure);
        }
    }

    /** It ends by its TTL, when it is destroyed, or when the node that made it leaves Consul. Its locks are then free. */
    String createSession(String name) throws IOException {
        var session = new JsonObject();
        session.addProperty("Name", name);
        session.addProperty("TTL", settings.sessionTtl().toSeconds() + "s");
        session.addProperty("Behavior", "release");
        // Consul asks for more than none.
        session.addProperty("LockDelay", "1ms");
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
