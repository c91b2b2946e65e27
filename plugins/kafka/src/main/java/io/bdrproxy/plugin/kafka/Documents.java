package io.bdrproxy.plugin.kafka;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;

/** Writes one key or value after another, each behind a schema that was spelt once. */
final class Documents {
    private static final JsonFactory JSON =
            new JsonFactoryBuilder().rootValueSeparator((String) null).build();

    private final Payload payload = new Payload();
    private final JsonGenerator json;

    Documents() throws IOException {
        json = JSON.createGenerator(payload);
    }

    /** What comes before each payload of that schema: nothing, if schemas are left out. */
    static byte[] head(Format format, Schema schema) throws IOException {
        if (!format.schemas()) {
            return new byte[0];
        }
        var documents = new Documents();
        documents.json.writeRaw("{\"schema\":");
        schema.write(documents.json);
        documents.json.writeRaw(",\"payload\":");
        return documents.take(new byte[0]);
    }

    JsonGenerator json() {
        return json;
    }

    /** All that has been written since the last call. */
    byte[] take(byte[] head) throws IOException {
        json.flush();
        return payload.take(head);
    }

    private static final class Payload extends ByteArrayOutputStream {
        byte[] take(byte[] head) {
            byte[] document = Arrays.copyOf(head, head.length == 0 ? count : head.length + count + 1);
            System.arraycopy(buf, 0, document, head.length, count);
            if (head.length > 0) {
                document[document.length - 1] = '}';
            }
            reset();
            return document;
        }
    }
}
