package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Bytes being put together. Unlike the JDK's streams it takes no lock, and writes numbers without a String. */
public final class Buffer {
    private byte[] bytes = new byte[128];
    private int length;

    /** Reads digits with an optional minus sign. An unsigned number above the signed range wraps round. */
    public static long parse(byte[] digits) {
        return digits.length > 0 && digits[0] == '-'
                ? -parse(digits, 1, digits.length)
                : parse(digits, 0, digits.length);
    }

    static long parse(byte[] digits, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            value = value * 10 + digits[i] - '0';
        }
        return value;
    }

    public int length() {
        return length;
    }

    /** The first {@link #length} bytes count, until the next change. */
    public byte[] array() {
        return bytes;
    }

    /** Returns the content, and starts again. */
    public byte[] take() {
        byte[] content = Arrays.copyOf(bytes, length);
        clear();
        return content;
    }

    public Buffer clear() {
        length = 0;
        if (bytes.length > 1 << 20) {
            bytes = new byte[128];
        }
        return this;
    }

    public Buffer add(int oneByte) {
        reserve(1);
        bytes[length++] = (byte) oneByte;
        return this;
    }

    public Buffer add(byte[] more) {
        return add(more, 0, more.length);
    }

    public Buffer add(byte[] more, int from, int to) {
        reserve(to - from);
        System.arraycopy(more, from, bytes, length, to - from);
        length += to - from;
        return this;
    }

    public Buffer add(String text) {
        return add(text.getBytes(UTF_8));
    }

    public Buffer repeat(int oneByte, int count) {
        reserve(count);
        Arrays.fill(bytes, length, length + count, (byte) oneByte);
        length += count;
        return this;
    }

    public Buffer signed(long value) {
        return value < 0 ? add('-').unsigned(-value) : digits(value, 1);
    }

    public Buffer unsigned(long value) {
        return value < 0
                ? digits(Long.divideUnsigned(value, 10), 1).digits(Long.remainderUnsigned(value, 10), 1)
                : digits(value, 1);
    }

    /** A number that is not negative, with zeros before it up to the width. */
    Buffer digits(long value, int width) {
        int count = 1;
        for (long limit = 10; count < 19 && value >= limit; limit *= 10) {
            count++;
        }
        count = Math.max(count, width);
        reserve(count);
        long rest = value;
        for (int i = length + count - 1; i >= length; i--) {
            bytes[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        length += count;
        return this;
    }

    public Buffer littleEndian(long value, int width) {
        repeat(0, width);
        return overwrite(length - width, value, width);
    }

    /** Puts a little-endian number in place of earlier bytes. */
    public Buffer overwrite(int at, long value, int width) {
        for (int i = 0; i < width; i++) {
            bytes[at + i] = (byte) (value >> (8 * i));
        }
        return this;
    }

    Buffer bigEndian(long value, int width) {
        for (int i = width - 1; i >= 0; i--) {
            add((int) (value >> (8 * i)));
        }
        return this;
    }

    /** The protocol's length-encoded integer, up to 65,535. */
    public Buffer packed(int value) {
        return value < 251 ? add(value) : add(252).littleEndian(value, 2);
    }

    /** An SQL string, for a session in UTF-8 with backslash escapes. Any byte may stand in it. */
    public Buffer quoted(byte[] value, int from, int to) {
        reserve(to - from + 2);
        add('\'');
        int start = from;
        for (int i = from; i < to; i++) {
            if (value[i] == '\'' || value[i] == '\\') {
                add(value, start, i + 1);
                start = i;
            }
        }
        return add(value, start, to).add('\'');
    }

    public Buffer quoted(byte[] value) {
        return quoted(value, 0, value.length);
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more + 64, length + length / 2));
        }
    }
}
