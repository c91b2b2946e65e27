package io.bdrproxy.protocol.frame;

import io.netty.buffer.ByteBuf;

/** The protocol's variable-width integer. */
public final class LengthEncoded {
    private LengthEncoded() {}

    /** The integer's whole width, from its first byte. */
    public static int width(int first) {
        return switch (first) {
            case 0xFC -> 3;
            case 0xFD -> 4;
            case 0xFE -> 9;
            case 0xFB, 0xFF -> throw new MalformedPacketException("a length starts with the byte " + first);
            default -> 1;
        };
    }

    public static int width(ByteBuf bytes, int index) {
        return width(bytes.getUnsignedByte(index));
    }

    public static long value(ByteBuf bytes, int index) {
        return switch (width(bytes, index)) {
            case 1 -> bytes.getUnsignedByte(index);
            case 3 -> bytes.getUnsignedShortLE(index + 1);
            case 4 -> bytes.getUnsignedMediumLE(index + 1);
            default -> bytes.getLongLE(index + 1);
        };
    }
}
