package io.bdrproxy.cluster.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.Base64;

/** Steps that Consul takes all or none of. */
public final class Transaction {
    private final JsonArray steps = new JsonArray();

    /** Requires the key to be as it was read. */
    public Transaction unchanged(String key, Listing read) {
        long index = read.indexOf(key);
        step(index == 0 ? "check-not-exists" : "check-index", key).addProperty("Index", index);
        return this;
    }

    /** Requires the session to hold the key's lock. */
    public Transaction held(String key, String session) {
        step("check-session", key).addProperty("Session", session);
        return this;
    }

    public Transaction set(String key, String value) {
        write("set", key, value);
        return this;
    }

    /** Takes the lock or keeps it, and sets the value. */
    public Transaction lock(String key, String value, String session) {
        write("lock", key, value).addProperty("Session", session);
        return this;
    }

    public Transaction unlock(String key, String value, String session) {
        write("unlock", key, value).addProperty("Session", session);
        return this;
    }

    private JsonObject write(String verb, String key, String value) {
        JsonObject step = step(verb, key);
        step.addProperty("Value", Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
        return step;
    }

    private JsonObject step(String verb, String key) {
        var step = new JsonObject();
        step.addProperty("Verb", verb);
        step.addProperty("Key", key);
        var wrapped = new JsonObject();
        wrapped.add("KV", step);
        steps.add(wrapped);
        return step;
    }

    String json() {
        return steps.toString();
    }
}
