package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One image of a row. A value is bytes in the form that its column's {@link Kind} describes, mostly those of the text protocol. Nobody changes the bytes.
 */
public final class Row {
    /** In place of a value that the image does not hold. It is compared by identity. */
    @SuppressWarnings("MutablePublicArray")
    public static final byte[] ABSENT = new byte[0];

    /** An array's header and the reference to it. */
    private static final int OVERHEAD = 24;

    private final byte[] @Nullable [] values;

    public Row(byte[] @Nullable [] values) {
        this.values = values;
    }

    /** A value that is not NULL, as UTF-8 text. */
    public String text(int column) {
        return new String(requireNonNull(values[column]), UTF_8);
    }

    public int size() {
        return values.length;
    }

    /** Null for NULL. */
    public byte @Nullable [] get(int column) {
        return values[column];
    }

    public boolean isAbsent(int column) {
        return isAbsent(values[column]);
    }

    @SuppressWarnings("ReferenceEquality")
    public static boolean isAbsent(byte @Nullable [] value) {
        return value == ABSENT;
    }

    /** Roughly how much of the heap it takes. */
    public long bytes() {
        long total = 2L * OVERHEAD;
        for (byte[] value : values) {
            total += value == null ? 4 : OVERHEAD + value.length;
        }
        return total;
    }
}
