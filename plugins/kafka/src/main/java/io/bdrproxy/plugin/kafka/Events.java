package io.bdrproxy.plugin.kafka;

import static io.bdrproxy.plugin.kafka.Schema.optional;
import static io.bdrproxy.plugin.kafka.Schema.required;

import com.fasterxml.jackson.core.JsonGenerator;
import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.RowChange;
import io.bdrproxy.plugin.TableShape;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Decides which records a change becomes. */
final class Events {
    private static final int MOST_TABLES = 1000;

    private final Format format;
    private final Map<String, TableEnvelope> tables = new HashMap<>();
    private final byte[] ddlKeyHead;
    private final byte[] ddlValueHead;

    Events(Format format) throws IOException {
        this.format = format;
        ddlKeyHead = Documents.head(
                format,
                Schema.struct("", List.of(required("databaseName", "string")))
                        .meaning("io.debezium.connector.mysql.SchemaChangeKey"));
        Schema tableChange = Schema.struct("", List.of(required("type", "string"), required("id", "string")))
                .meaning("io.debezium.connector.schema.Change");
        ddlValueHead = Documents.head(
                format,
                Schema.struct(
                                "",
                                List.of(
                                        SourceBlock.SCHEMA,
                                        required("ts_ms", "int64"),
                                        optional("databaseName", "string"),
                                        optional("schemaName", "string"),
                                        optional("ddl", "string"),
                                        Schema.array(tableChange).in("tableChanges", false),
                                        Schema.array(Schema.of("string")).in("replacedBy", false)))
                        .meaning("io.debezium.connector.mysql.SchemaChangeValue"));
    }

    void rows(List<RowChange> changes, Event.Sink sink) throws IOException {
        var documents = new Documents();
        for (RowChange change : changes) {
            row(change, documents, sink);
        }
    }

    private void row(RowChange change, Documents documents, Event.Sink sink) throws IOException {
        String subject = change.table().schema() + "." + change.table().name();
        TableEnvelope table = envelope(subject, change.table());
        String id = change.id();
        byte[] oldKey = table.key(documents, change.before());
        byte[] newKey = table.key(documents, change.after());
        boolean moved = oldKey != null && newKey != null && !Arrays.equals(oldKey, newKey);
        if (change.after() == null || moved) {
            Header next = moved ? new RecordHeader("__debezium.newkey", newKey) : null;
            sink.accept(new Event(id, table.topic(), subject, oldKey, table.value(documents, change, "d", id), next));
            if (oldKey != null && format.tombstones()) {
                sink.accept(new Event(id + "/tombstone", table.topic(), subject, oldKey, null, next));
            }
        }
        if (change.after() != null) {
            String ownId = moved ? id + "/create" : id;
            byte[] value = table.value(documents, change, moved || change.before() == null ? "c" : "u", ownId);
            sink.accept(new Event(
                    ownId,
                    table.topic(),
                    subject,
                    newKey,
                    value,
                    moved ? new RecordHeader("__debezium.oldkey", oldKey) : null));
        }
    }

    private TableEnvelope envelope(String subject, TableShape shape) throws IOException {
        TableEnvelope known = tables.get(subject);
        if (known == null || !known.shape().equals(shape)) {
            if (tables.size() >= MOST_TABLES) {
                tables.clear();
            }
            known = new TableEnvelope(format, shape);
            tables.put(subject, known);
        }
        return known;
    }

    void ddl(DdlResult ddl, Event.Sink sink) throws IOException {
        if (!format.schemaChanges()) {
            return;
        }
        var documents = new Documents();
        JsonGenerator json = documents.json();
        json.writeStartObject();
        json.writeStringField("databaseName", ddl.schema());
        json.writeEndObject();
        byte[] key = documents.take(ddlKeyHead);
        String id = ddl.origin().id();
        json.writeStartObject();
        new SourceBlock(format, ddl.schema(), null).write(json, ddl.origin(), 0, id);
        json.writeNumberField("ts_ms", System.currentTimeMillis());
        json.writeStringField("databaseName", ddl.schema());
        json.writeNullField("schemaName");
        json.writeStringField("ddl", ddl.statement());
        json.writeArrayFieldStart("tableChanges");
        json.writeEndArray();
        json.writeFieldName("replacedBy");
        json.writeArray(
                ddl.replacedBy().toArray(String[]::new), 0, ddl.replacedBy().size());
        json.writeEndObject();
        sink.accept(new Event(id, format.name(), ddl.schema(), key, documents.take(ddlValueHead), null));
    }
}
