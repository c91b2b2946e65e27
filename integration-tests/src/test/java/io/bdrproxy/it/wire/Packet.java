package io.bdrproxy.it.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.HexFormat;

/** A frame as it arrived. */
@SuppressWarnings("ArrayRecordComponent")
public record Packet(int sequence, byte[] payload) {
    public long number(int offset, int width) {
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | Byte.toUnsignedLong(payload[offset + i]);
        }
        return value;
    }

    public byte[] slice(int from, int to) {
        return Arrays.copyOfRange(payload, from, to);
    }

    /** One character for each byte. */
    public String text() {
        return new String(payload, ISO_8859_1);
    }

    public int marker() {
        return payload.length == 0 ? -1 : payload[0] & 0xFF;
    }

    public boolean isError() {
        return marker() == 0xFF;
    }

    /** The error's code, or 0. */
    public int code() {
        return isError() ? (int) number(1, 2) : 0;
    }

    /** The error's code and message, or the empty string. */
    public String error() {
        return isError() ? code() + " " + text().substring(3) : "";
    }

    /** The status flags of an EOF, or of an OK with small counts. */
    public int status() {
        return (int) number(3, 2);
    }

    boolean isMarker() {
        return sequence == 1 && payload.length < 300 && text().startsWith("Uptime: ");
    }

    @Override
    public String toString() {
        return sequence + ":"
                + (payload.length > 200
                        ? payload.length + " bytes #" + Arrays.hashCode(payload)
                        : HexFormat.of().formatHex(payload));
    }
}
