package io.bdrproxy.replicator.value;

import org.jspecify.annotations.Nullable;

/**
 * One image of a row. A value is the bytes that the text protocol gives for it, in the column's own character set and in
 * UTC, except where {@code Column} says otherwise. Nobody changes the bytes.
 */
public final class Row {
    /** In place of a value that the image does not hold. It is compared by identity. */
    @SuppressWarnings("MutablePublicArray")
    public static final byte[] ABSENT = new byte[0];

    private final byte[] @Nullable [] values;

    public Row(byte[] @Nullable [] values) {
        this.values = values;
    }

    public int size() {
        return values.length;
    }

    /** Null for NULL. */
    public byte @Nullable [] get(int column) {
        return values[column];
    }
}
