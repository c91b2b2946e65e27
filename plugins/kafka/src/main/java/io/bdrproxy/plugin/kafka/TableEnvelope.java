package io.bdrproxy.plugin.kafka;

import static io.bdrproxy.plugin.kafka.Schema.optional;
import static io.bdrproxy.plugin.kafka.Schema.required;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import io.bdrproxy.plugin.RowChange;
import io.bdrproxy.plugin.TableShape;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the keys and values of one shape of table. All that its rows share is worked out once. */
final class TableEnvelope {
    /** What Debezium's router adds to keys that share a topic. */
    private static final String TABLE_IN_KEY = "__dbz__physicalTableIdentifier";

    private static final Schema TRANSACTION = Schema.struct(
                    "",
                    List.of(
                            required("id", "string"),
                            required("total_order", "int64"),
                            required("data_collection_order", "int64")))
            .meaning("event.block")
            .in("transaction", true);

    private final TableShape shape;
    private final String topic;
    private final @Nullable String tableInKey;
    private final List<Encoding> encodings;
    private final List<SerializableString> names;
    private final SourceBlock source;
    private final byte[] keyHead;
    private final byte[] valueHead;

    TableEnvelope(Format format, TableShape shape) throws IOException {
        String identifier = format.identifier(shape);
        this.shape = shape;
        topic = format.topic(shape);
        tableInKey = format.namesTableInKey(shape) ? identifier : null;
        encodings = shape.columns().stream().map(Encoding::of).toList();
        names = shape.columns().stream()
                .<SerializableString>map(column -> new SerializedString(column.name()))
                .toList();
        source = new SourceBlock(format, shape.schema(), shape.name());
        List<Schema> fields = encodings.stream().map(Encoding::schema).toList();
        Schema row = Schema.struct(identifier + ".Value", fields);
        keyHead = Documents.head(
                format,
                Schema.struct(
                        identifier + ".Key",
                        shape.key().stream().map(fields::get).toList()));
        valueHead = Documents.head(
                format,
                Schema.struct(
                                "",
                                List.of(
                                        row.in("before", true),
                                        row.in("after", true),
                                        SourceBlock.SCHEMA,
                                        required("op", "string"),
                                        optional("ts_ms", "int64"),
                                        TRANSACTION))
                        .meaning(identifier + ".Envelope"));
    }

    TableShape shape() {
        return shape;
    }

    String topic() {
        return topic;
    }

    /** Null if the table has no key, or there is no such image. */
    byte @Nullable [] key(Documents documents, @Nullable List<@Nullable Object> row) throws IOException {
        if (row == null || shape.key().isEmpty()) {
            return null;
        }
        JsonGenerator json = documents.json();
        json.writeStartObject();
        for (int column : shape.key()) {
            field(json, row, column);
        }
        if (tableInKey != null) {
            json.writeStringField(TABLE_IN_KEY, tableInKey);
        }
        json.writeEndObject();
        return documents.take(keyHead);
    }

    /** The operation is Debezium's letter: c leaves out the image before, and d the one after. */
    byte[] value(Documents documents, RowChange change, String operation, String id) throws IOException {
        JsonGenerator json = documents.json();
        json.writeStartObject();
        image(json, "before", operation.equals("c") ? null : change.before());
        image(json, "after", operation.equals("d") ? null : change.after());
        source.write(json, change.origin(), change.index(), id);
        json.writeStringField("op", operation);
        json.writeNumberField("ts_ms", System.currentTimeMillis());
        json.writeNullField("transaction");
        json.writeEndObject();
        return documents.take(valueHead);
    }

    private void image(JsonGenerator json, String name, @Nullable List<@Nullable Object> row) throws IOException {
        if (row == null) {
            json.writeNullField(name);
            return;
        }
        json.writeObjectFieldStart(name);
        for (int column = 0; column < names.size(); column++) {
            field(json, row, column);
        }
        json.writeEndObject();
    }

    private void field(JsonGenerator json, List<@Nullable Object> row, int column) throws IOException {
        json.writeFieldName(names.get(column));
        encodings.get(column).write(json, row.get(column));
    }
}
