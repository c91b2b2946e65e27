package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The log's ways of writing numbers and names. */
final class Bytes {
    private Bytes() {}

    static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static String text(ByteBuffer bytes, int length) {
        var text = new byte[length];
        bytes.get(text);
        return new String(text, UTF_8);
    }

    /** Text after one byte of length. */
    static String shortText(ByteBuffer bytes) {
        return text(bytes, Byte.toUnsignedInt(bytes.get()));
    }

    static long unsigned(ByteBuffer bytes, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value |= Byte.toUnsignedLong(bytes.get()) << (Byte.SIZE * i);
        }
        return value;
    }

    static void skip(ByteBuffer bytes, int length) {
        bytes.position(bytes.position() + length);
    }

    static void fill(InputStream from, byte[] into, int offset, int length) throws IOException {
        if (from.readNBytes(into, offset, length) < length) {
            throw new EOFException("an event is cut short");
        }
    }
}
