package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.PayloadReader;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One text result set, read from all of its packets. */
public final class TextResult {
    private static final int FIXED_FIELDS = 12;

    private final List<byte[]> definitions;
    private final List<byte[]> rows;

    public TextResult(List<byte[]> packets, Capabilities capabilities) {
        var first = new PayloadReader(packets.getFirst());
        int columns = (int) first.lengthEncoded();
        int described = first.remaining() == 0 || first.int1() != 0 ? columns : 0;
        int firstRow = 1 + described + (capabilities.has(Capabilities.DEPRECATE_EOF) ? 0 : 1);
        boolean whole = columns > 0 && firstRow < packets.size();
        definitions = whole ? packets.subList(1, 1 + described) : List.of();
        rows = whole ? packets.subList(firstRow, packets.size() - 1) : List.of();
    }

    public int rowCount() {
        return rows.size();
    }

    public byte @Nullable [] value(int row, int column) {
        var reader = new PayloadReader(rows.get(row));
        for (int i = 0; i < column; i++) {
            reader.nullableValue();
        }
        return reader.nullableValue();
    }

    /** The value as text, or the empty string for NULL. */
    public String text(int row, int column, Charset charset) {
        byte[] value = value(row, column);
        return value == null ? "" : new String(value, charset);
    }

    /** As much of a column's type as tells numbers apart. */
    public enum Type {
        SIGNED,
        UNSIGNED,
        DECIMAL,
        DOUBLE,
        OTHER,
        UNDESCRIBED
    }

    public Type type(int column) {
        if (definitions.isEmpty()) {
            return Type.UNDESCRIBED;
        }
        PayloadReader fields = fixedFields(definitions.get(column)).skip(6);
        int type = fields.int1();
        boolean unsigned = (fields.int2() & 0x20) != 0;
        return switch (type) {
            case 0x01, 0x02, 0x03, 0x08, 0x09 -> unsigned ? Type.UNSIGNED : Type.SIGNED;
            case 0x04, 0x05 -> Type.DOUBLE;
            case 0x00, 0xF6 -> Type.DECIMAL;
            default -> Type.OTHER;
        };
    }

    private static PayloadReader fixedFields(byte[] definition) {
        return new PayloadReader(definition).skip(definition.length - FIXED_FIELDS);
    }

    /** The last column's collation id, or {@code otherwise} if the session has switched metadata off. */
    public int lastCollation(int otherwise) {
        return definitions.isEmpty()
                ? otherwise
                : fixedFields(definitions.getLast()).int2();
    }
}
