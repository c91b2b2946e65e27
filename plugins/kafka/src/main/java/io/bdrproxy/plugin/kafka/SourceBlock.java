package io.bdrproxy.plugin.kafka;

import static io.bdrproxy.plugin.kafka.Schema.optional;
import static io.bdrproxy.plugin.kafka.Schema.required;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.SerializedString;
import io.bdrproxy.plugin.Origin;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event's {@code source}: Debezium's fields, then the site and the id. Links go by GTID, so it has no file or offset. */
final class SourceBlock {
    static final Schema SCHEMA = Schema.struct(
                    "io.debezium.connector.mysql.Source",
                    List.of(
                            required("version", "string"),
                            required("connector", "string"),
                            required("name", "string"),
                            required("ts_ms", "int64"),
                            optional("snapshot", "string"),
                            required("db", "string"),
                            optional("sequence", "string"),
                            optional("ts_us", "int64"),
                            optional("table", "string"),
                            required("server_id", "int64"),
                            optional("gtid", "string"),
                            required("file", "string"),
                            required("pos", "int64"),
                            required("row", "int32"),
                            optional("thread", "int64"),
                            optional("query", "string"),
                            required("site", "string"),
                            required("id", "string")))
            .in("source", false);

    /** The fields that are the same for a whole table. */
    private final SerializableString constant;

    SourceBlock(Format format, String schema, @Nullable String table) {
        constant = new SerializedString(
                ",\"version\":\"bdr-proxy\",\"connector\":\"mysql\",\"name\":" + quote(format.name())
                        + ",\"snapshot\":\"false\",\"db\":" + quote(schema) + ",\"sequence\":null,\"table\":"
                        + (table == null ? "null" : quote(table))
                        + ",\"server_id\":0,\"file\":\"\",\"pos\":0,\"thread\":null,\"query\":null");
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    void write(JsonGenerator json, Origin origin, int row, String id) throws IOException {
        json.writeObjectFieldStart("source");
        json.writeNumberField("ts_ms", origin.committedAt().toEpochMilli());
        json.writeNumberField("ts_us", Encoding.micros(origin.committedAt()));
        json.writeRaw(constant);
        json.writeStringField("gtid", origin.position());
        json.writeNumberField("row", row);
        json.writeStringField("site", origin.site());
        json.writeStringField("id", id);
        json.writeEndObject();
    }
}
