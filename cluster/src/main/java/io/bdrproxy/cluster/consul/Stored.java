package io.bdrproxy.cluster.consul;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Report;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The JSON in which mandates and reports are stored. Its names are those of the records, which {@code StoredTest} pins. */
public final class Stored {
    /** The format that this version writes, and the newest that it reads. */
    static final int FORMAT = 1;

    private static final Gson JSON = new GsonBuilder()
            .disableHtmlEscaping()
            .registerTypeAdapter(History.class, (JsonSerializer<History>)
                    (history, type, context) -> new JsonPrimitive(history.toString()))
            .registerTypeAdapter(History.class, (JsonDeserializer<History>)
                    (json, type, context) -> History.parse(json.getAsString()))
            .create();

    private Stored() {}

    public static String write(Record value) {
        var stored = new JsonObject();
        stored.addProperty("format", FORMAT);
        JSON.toJsonTree(value).getAsJsonObject().asMap().forEach(stored::add);
        return stored.toString();
    }

    static Mandate mandate(String key, String text) throws IOException {
        return read(
                key,
                text,
                Mandate.class,
                read -> Stream.of(
                        read.phase(), read.agent(), read.replicas(), read.floor(), read.successor(), read.reason()));
    }

    static Report report(String key, String text) throws IOException {
        return read(key, text, Report.class, read -> Stream.of(read.state(), read.readiness(), read.detail()));
    }

    private static <T> T read(String key, String text, Class<T> type, Function<T, Stream<?>> required)
            throws IOException {
        try {
            JsonObject stored = JsonParser.parseString(text).getAsJsonObject();
            int format = stored.get("format").getAsInt();
            if (format > FORMAT) {
                throw new IOException(key + " has format " + format + ", which needs a newer bdr-proxy");
            }
            T value = JSON.fromJson(stored, type);
            required.apply(value).forEach(Objects::requireNonNull);
            return value;
        } catch (RuntimeException malformed) {
            throw new IOException(key + " was not written by an agent; delete that key", malformed);
        }
    }
}
