package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.PayloadWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the proxy's own successful replies in the form that the session negotiated. Every column is a string.
 *
 * @param collation the id by which the client knows {@code charset}
 */
public record ResultWriter(Capabilities capabilities, int status, Charset charset, int collation) {
    private static final int END = 0xFE;
    private static final int VAR_STRING = 0xFD;
    private static final int NULL = 0xFB;
    private static final int NOT_NULL = 1;

    public byte[] ok() {
        return ok(0);
    }

    public List<byte[]> result(
            List<String> columns, List<? extends List<? extends @Nullable String>> rows, boolean binary) {
        List<byte[]> packets = new ArrayList<>();
        var count = new PayloadWriter().lengthEncoded(columns.size());
        if (capabilities.has(Capabilities.OPTIONAL_METADATA | Capabilities.MARIADB_CACHE_METADATA)) {
            count.int1(1);
        }
        packets.add(count.toBytes());
        for (int i = 0; i < columns.size(); i++) {
            int width = 0;
            boolean hasNull = false;
            for (List<? extends @Nullable String> row : rows) {
                String value = row.get(i);
                hasNull |= value == null;
                width = Math.max(width, value == null ? 0 : value.length());
            }
            packets.add(definition(columns.get(i), width, hasNull));
        }
        if (!capabilities.has(Capabilities.DEPRECATE_EOF)) {
            packets.add(end());
        }
        rows.forEach(row -> packets.add(row(row, binary)));
        packets.add(end());
        return packets;
    }

    private byte[] definition(String name, int characters, boolean hasNull) {
        var definition = new PayloadWriter()
                .value("def".getBytes(charset))
                .fixed(0, 3) // schema, table, original table
                .value(name.getBytes(charset))
                .int1(0); // original name
        if (capabilities.has(Capabilities.MARIADB_EXTENDED_METADATA)) {
            definition.int1(0);
        }
        return definition
                .int1(12)
                .int2(collation)
                .fixed(characters * 4L, 4)
                .int1(VAR_STRING)
                .int2(hasNull ? 0 : NOT_NULL)
                .fixed(0, 3) // decimals, filler
                .toBytes();
    }

    private byte[] row(List<? extends @Nullable String> values, boolean binary) {
        var row = new PayloadWriter();
        if (binary) {
            // A row's bitmap of NULLs begins at its third bit.
            byte[] nulls = new byte[(values.size() + 9) / 8];
            for (int i = 0; i < values.size(); i++) {
                if (values.get(i) == null) {
                    nulls[(i + 2) / 8] |= (byte) (1 << ((i + 2) % 8));
                }
            }
            row.int1(0).bytes(nulls);
        }
        for (String value : values) {
            if (value != null) {
                row.value(value.getBytes(charset));
            } else if (!binary) {
                row.int1(NULL);
            }
        }
        return row.toBytes();
    }

    private byte[] end() {
        return capabilities.has(Capabilities.DEPRECATE_EOF)
                ? ok(END)
                : new PayloadWriter().int1(END).int2(0).int2(status).toBytes();
    }

    private byte[] ok(int marker) {
        return new PayloadWriter().int1(marker).int2(0).int2(status).int2(0).toBytes();
    }
}
