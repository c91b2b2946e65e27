package io.bdrproxy.replicator.plugin;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.AbstractList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row as a plugin sees it. A value is converted when it is asked for. */
final class TypedRow extends AbstractList<@Nullable Object> {
    private final List<Layout.Field> fields;
    private final Row row;

    TypedRow(Layout layout, Row row) {
        this.fields = layout.fields();
        this.row = row;
    }

    @Override
    public int size() {
        return row.size();
    }

    @Override
    public @Nullable Object get(int column) {
        byte[] value = row.get(column);
        return value == null ? null : convert(fields.get(column).type(), value);
    }

    private static Object convert(Type type, byte[] value) {
        return switch (type.kind()) {
            case INTEGER ->
                type.unsigned() && type.size() == Long.BYTES
                        ? new BigInteger(text(value))
                        : (Object) Buffer.parse(value);
            case DECIMAL -> new BigDecimal(text(value));
            case FLOAT -> (float) Double.parseDouble(text(value));
            case DOUBLE -> Double.parseDouble(text(value));
            case YEAR -> Integer.valueOf(text(value));
            case TIME -> duration(text(value));
            case DATE, DATETIME, TIMESTAMP -> date(type.kind(), text(value));
            case CHAR, VARCHAR, TEXT -> type.characterSet().label(value);
            case ENUM, SET -> String.join(",", type.members(value));
            case JSON -> new String(Json.text(value), UTF_8);
            case BIT, BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR, INET4, INET6, UUID -> value.clone();
        };
    }

    private static Duration duration(String time) {
        boolean negative = time.startsWith("-");
        String[] parts = time.substring(negative ? 1 : 0).split(":", -1);
        Duration size = Duration.parse("PT" + parts[0] + "H" + parts[1] + "M" + parts[2] + "S");
        return negative ? size.negated() : size;
    }

    private static Object date(Kind kind, String text) {
        try {
            LocalDate day = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
            if (kind == Kind.DATE) {
                return day;
            }
            int nanos = text.length() > 20 ? number(text + "00000000", 20, 29) : 0;
            LocalDateTime time = day.atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19), nanos);
            return kind == Kind.DATETIME ? time : time.toInstant(ZoneOffset.UTC);
        } catch (DateTimeException zeroOrInvalid) {
            return text;
        }
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    private static String text(byte[] value) {
        return new String(value, US_ASCII);
    }
}
