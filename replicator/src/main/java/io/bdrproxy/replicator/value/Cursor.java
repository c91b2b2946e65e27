package io.bdrproxy.replicator.value;

import java.util.Arrays;
import java.util.Objects;

/** Reads the numbers and strings of an event or a packet. Past the end it throws IndexOutOfBoundsException. */
public final class Cursor {
    private final byte[] bytes;
    private final int end;
    private int position;

    public Cursor(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    public Cursor(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public boolean hasMore() {
        return position < end;
    }

    byte[] array() {
        return bytes;
    }

    /** Returns where the skipped bytes begin. */
    public int skip(int count) {
        int start = Objects.checkFromIndexSize(position, count, end);
        position += count;
        return start;
    }

    public int next() {
        return bytes[skip(1)] & 0xFF;
    }

    public byte[] take(int count) {
        int start = skip(count);
        return Arrays.copyOfRange(bytes, start, start + count);
    }

    Cursor part(int count) {
        int start = skip(count);
        return new Cursor(bytes, start, start + count);
    }

    public long littleEndian(int width) {
        int start = skip(width);
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    public long bigEndian(int width) {
        int start = skip(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    /** The protocol's length-encoded integer; -1 stands for NULL. */
    public int packed() {
        int first = next();
        return switch (first) {
            case 251 -> -1;
            case 252 -> (int) littleEndian(2);
            case 253 -> (int) littleEndian(3);
            case 254 -> Math.clamp(littleEndian(8), Integer.MIN_VALUE, Integer.MAX_VALUE);
            default -> first;
        };
    }

    /** For what the bytes say and no server would write. */
    static void require(boolean sound, String otherwise) {
        if (!sound) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
