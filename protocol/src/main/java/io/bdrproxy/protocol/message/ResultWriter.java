package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.PayloadWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the proxy's own successful replies in the form that the session negotiated. Every column is a string.
 *
 * @param collation the id by which the client knows {@code charset}
 */
public record ResultWriter(Capabilities capabilities, int status, Charset charset, int collation) {
    private static final int END = 0xFE;
    private static final int VAR_STRING = 0xFD;
    private static final int NOT_NULL = 1;

    public byte[] ok() {
        return ok(0);
    }

    public List<byte[]> result(List<String> columns, List<List<String>> rows, boolean binary) {
        List<byte[]> packets = new ArrayList<>();
        var count = new PayloadWriter().lengthEncoded(columns.size());
        if (capabilities.has(Capabilities.OPTIONAL_METADATA | Capabilities.MARIADB_CACHE_METADATA)) {
            count.int1(1);
        }
        packets.add(count.toBytes());
        for (int i = 0; i < columns.size(); i++) {
            int column = i;
            int width = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .max()
                    .orElse(0);
            packets.add(definition(columns.get(i), width));
        }
        if (!capabilities.has(Capabilities.DEPRECATE_EOF)) {
            packets.add(end());
        }
        rows.forEach(row -> packets.add(row(row, binary)));
        packets.add(end());
        return packets;
    }

    private byte[] definition(String name, int characters) {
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
                .int2(NOT_NULL)
                .fixed(0, 3) // decimals, filler
                .toBytes();
    }

    private byte[] row(List<String> values, boolean binary) {
        var row = new PayloadWriter();
        if (binary) {
            row.int1(0).bytes(new byte[(values.size() + 9) / 8]);
        }
        values.forEach(value -> row.value(value.getBytes(charset)));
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
