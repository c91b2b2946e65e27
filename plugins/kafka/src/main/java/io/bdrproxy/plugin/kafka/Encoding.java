package io.bdrproxy.plugin.kafka;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import io.bdrproxy.plugin.TableShape;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How Debezium gives a column, by default.
 *
 * @param epoch what stands for a zero or invalid date where NULL cannot; null unless the column holds dates
 */
record Encoding(Schema schema, Writer writer, @Nullable Object epoch) {
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    @FunctionalInterface
    interface Writer {
        void write(JsonGenerator json, Object value) throws IOException;
    }

    private Encoding(Schema schema, Writer writer) {
        this(schema, writer, null);
    }

    static Encoding of(TableShape.Column column) {
        Encoding bare = bare(column);
        return new Encoding(bare.schema.in(column.name(), column.nullable()), bare.writer, bare.epoch);
    }

    void write(JsonGenerator json, @Nullable Object value) throws IOException {
        Object valid = epoch == null || !(value instanceof String) ? value : schema.optional() ? null : epoch;
        if (valid == null) {
            json.writeNull();
        } else {
            writer.write(json, valid);
        }
    }

    static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    private static Encoding bare(TableShape.Column column) {
        return switch (column.kind()) {
            case INTEGER -> integer(column);
            case DECIMAL -> decimal(column);
            case FLOAT ->
                new Encoding(
                        Schema.of(column.size() == 0 ? "float" : "double"),
                        (json, value) -> json.writeNumber((Float) value));
            case DOUBLE -> new Encoding(Schema.of("double"), (json, value) -> json.writeNumber((Double) value));
            case BIT -> bits(column.size());
            case YEAR -> new Encoding(time("int32", "Year"), (json, value) -> json.writeNumber((Integer) value));
            case DATE ->
                new Encoding(
                        time("int32", "Date"),
                        (json, value) -> json.writeNumber(((LocalDate) value).toEpochDay()),
                        LocalDate.EPOCH);
            case TIME ->
                new Encoding(
                        time("int64", "MicroTime"),
                        (json, value) -> json.writeNumber(((Duration) value).toNanos() / 1000));
            case DATETIME -> dateTime(column.scale() > 3);
            case TIMESTAMP -> timestamp(column.scale());
            case TEXT -> text(Schema.of("string"));
            case BINARY -> new Encoding(Schema.of("bytes"), (json, value) -> json.writeBinary((byte[]) value));
            case ENUM -> members("Enum", column);
            case SET -> members("EnumSet", column);
            case JSON -> text(data("string", "Json"));
            case GEOMETRY ->
                new Encoding(
                        Schema.struct("", List.of(Schema.required("wkb", "bytes"), Schema.optional("srid", "int32")))
                                .meaning("io.debezium.data.geometry.Geometry"),
                        (json, value) -> geometry(json, (byte[]) value));
            case VECTOR ->
                new Encoding(
                        Schema.array(Schema.of("float")).meaning("io.debezium.data.FloatVector"),
                        (json, value) -> vector(json, (byte[]) value));
        };
    }

    private static Schema time(String type, String name) {
        return Schema.of(type).meaning("io.debezium.time." + name);
    }

    private static Schema data(String type, String name) {
        return Schema.of(type).meaning("io.debezium.data." + name);
    }

    private static Encoding text(Schema schema) {
        return new Encoding(schema, (json, value) -> json.writeString((String) value));
    }

    private static Encoding members(String name, TableShape.Column column) {
        String allowed =
                column.labels().stream().map(label -> label.replace(",", "\\,")).collect(joining(","));
        return text(data("string", name).with(Map.of("allowed", allowed)));
    }

    /** A BIGINT UNSIGNED keeps its true digits, which JsonConverter reads as the same bits that Debezium would send. */
    private static Encoding integer(TableShape.Column column) {
        long bits = column.size() * Byte.SIZE + (column.unsigned() ? 1 : 0);
        return new Encoding(Schema.of(bits <= 16 ? "int16" : bits <= 32 ? "int32" : "int64"), (json, value) -> {
            if (value instanceof BigInteger large) {
                json.writeNumber(large);
            } else {
                json.writeNumber((Long) value);
            }
        });
    }

    private static Encoding decimal(TableShape.Column column) {
        return new Encoding(
                Schema.of("bytes")
                        .meaning("org.apache.kafka.connect.data.Decimal")
                        .with(Map.of("scale", "" + column.scale(), "connect.decimal.precision", "" + column.size())),
                (json, value) -> json.writeBinary(((BigDecimal) value)
                        .setScale(column.scale())
                        .unscaledValue()
                        .toByteArray()));
    }

    private static Encoding bits(long length) {
        if (length == 1) {
            return new Encoding(Schema.of("boolean"), (json, value) -> json.writeBoolean(((byte[]) value)[0] != 0));
        }
        return new Encoding(data("bytes", "Bits").with(Map.of("length", "" + length)), (json, value) -> {
            byte[] highestFirst = (byte[]) value;
            byte[] lowestFirst = new byte[highestFirst.length];
            for (int place = 0; place < lowestFirst.length; place++) {
                lowestFirst[place] = highestFirst[highestFirst.length - 1 - place];
            }
            json.writeBinary(lowestFirst);
        });
    }

    private static Encoding dateTime(boolean fine) {
        return new Encoding(
                time("int64", fine ? "MicroTimestamp" : "Timestamp"),
                (json, value) -> {
                    Instant time = ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
                    json.writeNumber(fine ? micros(time) : time.toEpochMilli());
                },
                EPOCH);
    }

    private static Encoding timestamp(int decimals) {
        DateTimeFormatter format =
                new DateTimeFormatterBuilder().appendInstant(decimals).toFormatter(Locale.ROOT);
        return new Encoding(
                time("string", "ZonedTimestamp"),
                (json, value) -> json.writeString(format.format((Instant) value)),
                Instant.EPOCH);
    }

    /** A NOT NULL column that was added to a table with rows holds no bytes at all. */
    private static void geometry(JsonGenerator json, byte[] value) throws IOException {
        int wkb = Math.min(Integer.BYTES, value.length);
        int srid = wkb < Integer.BYTES ? 0 : littleEndian(value).getInt();
        json.writeStartObject();
        json.writeFieldName("wkb");
        json.writeBinary(value, wkb, value.length - wkb);
        json.writeFieldName("srid");
        if (srid == 0) {
            json.writeNull();
        } else {
            json.writeNumber(srid);
        }
        json.writeEndObject();
    }

    private static void vector(JsonGenerator json, byte[] value) throws IOException {
        json.writeStartArray();
        for (FloatBuffer floats = littleEndian(value).asFloatBuffer(); floats.hasRemaining(); ) {
            json.writeNumber(floats.get());
        }
        json.writeEndArray();
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
