package io.bdrproxy.replicator.value;

import static io.bdrproxy.replicator.value.Cursor.require;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.binlog.TableMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Turns row events into rows. It belongs to one thread. */
public final class Decoder {
    private static final int PARTIAL_JSON = 1;
    private static final int WITHOUT_ZLIB_HEADER = 8;
    private static final int ZLIB_METHOD = 8;

    /** The most bytes that one byte of zlib's format can stand for. */
    private static final int MOST_INFLATION = 1032;

    private final Map<TableMap, Layout> layouts = new WeakHashMap<>();
    private final Buffer text = new Buffer();

    /** A column that an image leaves out, or gives as a difference, is {@link Row#ABSENT}. */
    public Decoded decode(Rows rows) throws Stop {
        try {
            Layout layout = layouts.get(rows.table());
            if (layout == null) {
                layout = new LayoutReader(rows.table()).read();
                layouts.put(rows.table(), layout);
            }
            return new Decoded(layout, changes(rows, layout.fields()), rows.checksForeignKeys());
        } catch (IndexOutOfBoundsException | IllegalArgumentException | DataFormatException failure) {
            text.clear();
            throw new Stop(
                    "the log holds rows of " + rows.table().name() + " that cannot be read: " + failure.getMessage(),
                    failure);
        }
    }

    private List<Change> changes(Rows rows, List<Layout.Field> fields) throws DataFormatException {
        Cursor in = cursor(rows.body());
        require(in.packed() == fields.size(), "their columns are not those of the table map");
        boolean hasBefore = rows.kind() != Rows.Kind.INSERT;
        boolean hasAfter = rows.kind() != Rows.Kind.DELETE;
        BitSet first = bits(in, fields.size());
        BitSet second = hasBefore && hasAfter ? bits(in, fields.size()) : first;
        BitSet none = new BitSet(0);
        List<Change> changes = new ArrayList<>();
        while (in.hasMore()) {
            int start = in.skip(0);
            Row before = hasBefore ? image(in, fields, first, none) : null;
            BitSet differences = rows.kind() == Rows.Kind.PARTIAL_UPDATE ? differences(in, fields) : none;
            changes.add(new Change(before, hasAfter ? image(in, fields, second, differences) : null));
            require(in.skip(0) > start, "bytes follow an image with no columns");
        }
        if (changes.isEmpty() && first.isEmpty() && !hasBefore) {
            // The minimal image of a row of defaults takes no bytes at all.
            changes.add(new Change(null, image(in, fields, first, none)));
        }
        return changes;
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private static Cursor cursor(ByteBuffer body) {
        if (body.hasArray()) {
            return new Cursor(body.array(), body.arrayOffset() + body.position(), body.arrayOffset() + body.limit());
        }
        byte[] copy = new byte[body.remaining()];
        body.get(body.position(), copy);
        return new Cursor(copy);
    }

    private static BitSet bits(Cursor in, int count) {
        return BitSet.valueOf(in.take((count + 7) / 8)).get(0, count);
    }

    private static BitSet differences(Cursor in, List<Layout.Field> fields) {
        var columns = new BitSet();
        if ((in.packed() & PARTIAL_JSON) != 0) {
            int[] documents = IntStream.range(0, fields.size())
                    .filter(i -> fields.get(i).type().kind() == Kind.JSON)
                    .toArray();
            bits(in, documents.length).stream().forEach(bit -> columns.set(documents[bit]));
        }
        return columns;
    }

    private Row image(Cursor in, List<Layout.Field> fields, BitSet present, BitSet differences)
            throws DataFormatException {
        byte[] @Nullable [] values = new byte[fields.size()][];
        int nulls = in.skip((present.cardinality() + 7) / 8);
        int bit = 0;
        for (int i = 0; i < values.length; i++) {
            if (!present.get(i)) {
                values[i] = Row.ABSENT;
                continue;
            }
            if ((in.array()[nulls + (bit >> 3)] >> (bit & 7) & 1) == 0) {
                if (differences.get(i)) {
                    in.skip((int) in.littleEndian(4));
                    values[i] = Row.ABSENT;
                } else {
                    values[i] = value(in, fields.get(i).type());
                }
            }
            bit++;
        }
        return new Row(values);
    }

    private byte[] value(Cursor in, Type type) throws DataFormatException {
        int size = (int) type.size();
        switch (type.kind()) {
            case INTEGER -> {
                long value = in.littleEndian(size);
                int unused = Long.SIZE - 8 * size;
                return (type.unsigned() ? text.unsigned(value) : text.signed(value << unused >> unused)).take();
            }
            case DECIMAL -> Decimals.decode(in, size, type.scale(), text);
            case FLOAT -> Doubles.print(Float.intBitsToFloat((int) in.littleEndian(4)), text);
            case DOUBLE -> Doubles.print(Double.longBitsToDouble(in.littleEndian(8)), text);
            case YEAR -> {
                int year = in.next();
                text.digits(year == 0 ? 0 : 1900 + year, 4);
            }
            case DATE, TIME, DATETIME, TIMESTAMP -> Temporals.decode(in, type.kind(), type.scale(), text);
            case ENUM, SET -> {
                long number = in.littleEndian(type.width());
                require(type.kind() == Kind.SET || number <= type.labels().size(), "an ENUM has no such member");
                text.unsigned(number);
            }
            case BIT -> {
                return in.take((size + 7) / 8);
            }
            case BINARY, INET4, INET6, UUID -> {
                byte[] unpadded = string(in, type);
                require(unpadded.length <= size, "a value is longer than its column");
                return Arrays.copyOf(unpadded, size);
            }
            case JSON -> {
                return Json.ofBinary(string(in, type));
            }
            case CHAR, VARCHAR, TEXT, VARBINARY, BLOB, GEOMETRY, VECTOR -> {
                return type.compressed() ? inflate(string(in, type)) : string(in, type);
            }
        }
        return text.take();
    }

    private static byte[] string(Cursor in, Type type) {
        return in.take((int) in.littleEndian(type.width()));
    }

    private static byte[] inflate(byte[] stored) throws DataFormatException {
        if (stored.length == 0 || stored[0] == 0) {
            return Arrays.copyOfRange(stored, Math.min(1, stored.length), stored.length);
        }
        var in = new Cursor(stored);
        int header = in.next();
        require(header >> 4 == ZLIB_METHOD, "a value is compressed by an unknown method");
        long length = in.bigEndian(header & 7);
        require(
                length <= Math.min(Integer.MAX_VALUE, (long) MOST_INFLATION * stored.length),
                "a compressed value is shorter than it says");
        byte[] value = new byte[(int) length];
        var inflater = new Inflater((header & WITHOUT_ZLIB_HEADER) != 0);
        try {
            inflater.setInput(stored, in.skip(0), stored.length - in.skip(0));
            require(
                    inflater.inflate(value) == value.length && inflater.finished(),
                    "a compressed value is not as long as it says");
            return value;
        } finally {
            inflater.end();
        }
    }
}
