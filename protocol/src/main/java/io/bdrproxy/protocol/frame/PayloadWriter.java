package io.bdrproxy.protocol.frame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;

/** Builds a payload field by field. */
public final class PayloadWriter {
    private final ByteArrayOutputStream payload = new ByteArrayOutputStream();

    /** A little-endian integer of up to eight bytes. */
    public PayloadWriter fixed(long value, int width) {
        for (int i = 0; i < width; i++) {
            payload.write((int) (value >>> (8 * i)));
        }
        return this;
    }

    public PayloadWriter int1(int value) {
        return fixed(value, 1);
    }

    public PayloadWriter int2(int value) {
        return fixed(value, 2);
    }

    public PayloadWriter lengthEncoded(int value) {
        if (value < 0xFB) {
            return int1(value);
        }
        if (value <= 0xFFFF) {
            return int1(0xFC).int2(value);
        }
        return value <= 0xFFFFFF ? int1(0xFD).fixed(value, 3) : int1(0xFE).fixed(value, 8);
    }

    public PayloadWriter value(byte[] value) {
        return lengthEncoded(value.length).bytes(value);
    }

    public PayloadWriter bytes(byte[] bytes) {
        return bytes(bytes, 0, bytes.length);
    }

    public PayloadWriter bytes(byte[] bytes, int from, int to) {
        payload.write(bytes, from, to - from);
        return this;
    }

    /** Text with one byte for each character. */
    public PayloadWriter text(String text) {
        return bytes(text.getBytes(ISO_8859_1));
    }

    public PayloadWriter terminated(String text) {
        return text(text).int1(0);
    }

    public byte[] toBytes() {
        return payload.toByteArray();
    }
}
