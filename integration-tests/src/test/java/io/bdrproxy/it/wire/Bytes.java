package io.bdrproxy.it.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Builds a payload for {@link WireClient}. */
public final class Bytes {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public Bytes number(long value, int width) {
        for (int shift = 0; shift < 8 * width; shift += 8) {
            bytes.write((int) (value >> shift));
        }
        return this;
    }

    public Bytes zeros(int count) {
        return add(new byte[count]);
    }

    public Bytes add(byte[] more) {
        bytes.writeBytes(more);
        return this;
    }

    public Bytes text(String text) {
        return add(text.getBytes(UTF_8));
    }

    public Bytes terminated(String text) {
        return text(text).zeros(1);
    }

    /** With its length before it. */
    public Bytes value(byte[] value) {
        return (value.length < 251 ? number(value.length, 1) : number(0xFE, 1).number(value.length, 8)).add(value);
    }

    public byte[] toArray() {
        return bytes.toByteArray();
    }
}
