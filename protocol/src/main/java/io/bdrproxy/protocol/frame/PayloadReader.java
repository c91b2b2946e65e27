package io.bdrproxy.protocol.frame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a payload's fields in order. Reading past its end is a {@link MalformedPacketException}. */
public final class PayloadReader {
    private static final int NULL = 0xFB;

    private final byte[] payload;
    private int position;

    public PayloadReader(byte[] payload) {
        this.payload = payload;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return payload.length - position;
    }

    public PayloadReader skip(long length) {
        if (length < 0 || length > remaining()) {
            throw new MalformedPacketException("a field reaches past the end of its packet");
        }
        position += (int) length;
        return this;
    }

    /** A little-endian integer of up to eight bytes. */
    public long fixed(int width) {
        skip(width);
        long value = 0;
        for (int i = 1; i <= width; i++) {
            value = value << 8 | (payload[position - i] & 0xFF);
        }
        return value;
    }

    public int int1() {
        return (int) fixed(1);
    }

    public int int2() {
        return (int) fixed(2);
    }

    public long lengthEncoded() {
        int first = int1();
        int width = LengthEncoded.width(first);
        return width == 1 ? first : fixed(width - 1);
    }

    public byte[] bytes(long length) {
        int start = position;
        skip(length);
        return Arrays.copyOfRange(payload, start, position);
    }

    public byte[] rest() {
        return bytes(remaining());
    }

    /** One value of a text row. */
    public byte @Nullable [] nullableValue() {
        if (remaining() > 0 && (payload[position] & 0xFF) == NULL) {
            position++;
            return null;
        }
        return bytes(lengthEncoded());
    }

    /** Text up to a zero byte or the end of the payload, one character for each byte. */
    public String terminated() {
        int start = position;
        while (position < payload.length && payload[position] != 0) {
            position++;
        }
        String text = new String(payload, start, position - start, ISO_8859_1);
        position = Math.min(position + 1, payload.length);
        return text;
    }
}
