package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.PayloadReader;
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

    /** The last column's collation id, or {@code otherwise} if the session has switched metadata off. */
    public int lastCollation(int otherwise) {
        if (definitions.isEmpty()) {
            return otherwise;
        }
        byte[] definition = definitions.getLast();
        return new PayloadReader(definition)
                .skip(definition.length - FIXED_FIELDS)
                .int2();
    }
}
