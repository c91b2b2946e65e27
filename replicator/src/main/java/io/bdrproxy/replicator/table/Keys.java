package io.bdrproxy.replicator.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Cursor;
import io.bdrproxy.replicator.value.Doubles;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import io.bdrproxy.replicator.write.Pipe;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Digests of rows' keys. They are stored, so they depend only on the table's name and on what the key's values mean:
 * not on other columns, nor on how wide the key's own are. It belongs to one thread.
 */
public final class Keys {
    private final Pipe pipe;
    private final Map<String, Collation> collations = new HashMap<>();
    private final Buffer input = new Buffer();
    private final MessageDigest hash;

    public Keys(Pipe pipe) {
        this.pipe = pipe;
        try {
            hash = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** One for each row, in order. The table must have a key. */
    public List<RowKey> of(Table table, List<Row> rows) throws SQLException {
        List<byte[][]> parts = new ArrayList<>();
        for (Key.Part part : table.key().orElseThrow().parts()) {
            parts.add(meanings(part, rows));
        }
        byte[] name = table.name().quoted().getBytes(UTF_8);
        List<RowKey> keys = new ArrayList<>(rows.size());
        for (int i = 0; i < rows.size(); i++) {
            input.clear().add(name).add(0);
            for (byte[][] part : parts) {
                input.littleEndian(part[i].length, 4).add(part[i]);
            }
            hash.update(input.array(), 0, input.length());
            ByteBuffer digest = ByteBuffer.wrap(hash.digest());
            keys.add(new RowKey(digest.getLong(), digest.getLong()));
        }
        return keys;
    }

    private byte[][] meanings(Key.Part part, List<Row> rows) throws SQLException {
        Column column = part.column();
        List<byte[]> values = new ArrayList<>(rows.size());
        for (Row row : rows) {
            values.add(Objects.requireNonNullElse(row.get(column.index()), Row.ABSENT));
        }
        if (!column.type().kind().isText()) {
            byte[][] meanings = new byte[values.size()][];
            Arrays.setAll(
                    meanings,
                    i -> values.get(i).length == 0 ? Row.ABSENT : meaning(column.type(), values.get(i), part.prefix()));
            return meanings;
        }
        Collation collation = collations.get(column.collation());
        if (collation == null) {
            collation = new Collation(pipe, column.type().characterSet(), column.collation());
            collations.put(column.collation(), collation);
        }
        return collation.weights(values, part.prefix());
    }

    private static byte[] meaning(Type type, byte[] value, int prefix) {
        return switch (type.kind()) {
            case DECIMAL, TIME, DATETIME, TIMESTAMP -> type.scale() == 0 ? value : withoutLastZeros(value);
            // The sum makes 0 of -0.
            case FLOAT, DOUBLE ->
                new Buffer()
                        .littleEndian(Double.doubleToLongBits(Doubles.parse(value) + 0.0), 8)
                        .take();
            case BIT ->
                new Buffer().unsigned(new Cursor(value).bigEndian(value.length)).take();
            case ENUM, SET ->
                type.members(value).stream()
                        .sorted()
                        .map(member -> member + ",")
                        .collect(joining())
                        .getBytes(UTF_8);
            default -> prefix == 0 || prefix >= value.length ? value : Arrays.copyOf(value, prefix);
        };
    }

    private static byte[] withoutLastZeros(byte[] value) {
        int end = value.length;
        while (value[end - 1] == '0') {
            end--;
        }
        return Arrays.copyOf(value, value[end - 1] == '.' ? end - 1 : end);
    }
}
