package io.bdrproxy.plugin.kafka;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A schema of Kafka Connect, as its JsonConverter spells it.
 *
 * @param field its name in a struct, or the empty string
 * @param parts a struct's fields, or the one schema of an array's items
 */
record Schema(
        String type,
        boolean optional,
        String name,
        boolean versioned,
        Map<String, String> parameters,
        List<Schema> parts,
        String field) {
    static Schema of(String type) {
        return new Schema(type, false, "", false, Map.of(), List.of(), "");
    }

    static Schema required(String field, String type) {
        return of(type).in(field, false);
    }

    static Schema optional(String field, String type) {
        return of(type).in(field, true);
    }

    static Schema struct(String name, List<Schema> fields) {
        return new Schema("struct", false, name, false, Map.of(), fields, "");
    }

    static Schema array(Schema items) {
        return new Schema("array", false, "", false, Map.of(), List.of(items), "");
    }

    /** With the name that tells consumers what it means. */
    Schema meaning(String logicalName) {
        return new Schema(type, optional, logicalName, true, parameters, parts, field);
    }

    Schema with(Map<String, String> newParameters) {
        return new Schema(type, optional, name, versioned, newParameters, parts, field);
    }

    Schema in(String fieldName, boolean nullable) {
        return new Schema(type, nullable, name, versioned, parameters, parts, fieldName);
    }

    void write(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("type", type);
        if (type.equals("struct")) {
            json.writeArrayFieldStart("fields");
            for (Schema part : parts) {
                part.write(json);
            }
            json.writeEndArray();
        } else if (type.equals("array")) {
            json.writeFieldName("items");
            parts.getFirst().write(json);
        }
        json.writeBooleanField("optional", optional);
        if (!name.isEmpty()) {
            json.writeStringField("name", name);
        }
        if (versioned) {
            json.writeNumberField("version", 1);
        }
        if (!parameters.isEmpty()) {
            json.writeObjectFieldStart("parameters");
            // A key's bytes choose its partition, so they must be the same in every process.
            for (Map.Entry<String, String> parameter :
                    new TreeMap<>(parameters).reversed().entrySet()) {
                json.writeStringField(parameter.getKey(), parameter.getValue());
            }
            json.writeEndObject();
        }
        if (!field.isEmpty()) {
            json.writeStringField("field", field);
        }
        json.writeEndObject();
    }
}
