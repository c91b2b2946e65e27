package io.bdrproxy.replicator.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row as a JSON object, for people. */
final class Description {
    private Description() {}

    static String of(List<Column> columns, Row row) {
        var out = new Buffer().add('{');
        for (Column column : columns) {
            if (!row.isAbsent(column.index())) {
                string(column.name(), out.length() > 1 ? out.add(", ") : out);
                value(column.type(), row.get(column.index()), out.add(": "));
            }
        }
        return new String(out.add('}').take(), UTF_8);
    }

    private static void value(Type type, byte @Nullable [] value, Buffer out) {
        if (value == null) {
            out.add("null");
            return;
        }
        switch (type.kind()) {
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> out.add(value);
            case YEAR -> out.signed(Buffer.parse(value));
            case DATE, TIME, DATETIME, TIMESTAMP -> Json.string(value, 0, value.length, out);
            // As a string, since the document null is not NULL.
            case JSON -> string(new String(Json.text(value), UTF_8), out);
            case ENUM, SET -> {
                List<String> members = type.members(value);
                if (members.isEmpty() && type.kind() == Kind.ENUM) {
                    out.add('0');
                } else {
                    string(String.join(",", members), out);
                }
            }
            case CHAR, VARCHAR, TEXT -> {
                CharacterSet set = type.characterSet();
                Optional<String> text = set.decode(value)
                        .filter(decoded -> set.encode(decoded)
                                .filter(again -> Arrays.equals(again, value))
                                .isPresent());
                string(text.orElseGet(() -> hex(value)), out);
            }
            case BIT, BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR, INET4, INET6, UUID -> string(hex(value), out);
        }
    }

    private static String hex(byte[] value) {
        return "0x" + HexFormat.of().withUpperCase().formatHex(value);
    }

    private static void string(String text, Buffer out) {
        byte[] bytes = text.getBytes(UTF_8);
        Json.string(bytes, 0, bytes.length, out);
    }
}
