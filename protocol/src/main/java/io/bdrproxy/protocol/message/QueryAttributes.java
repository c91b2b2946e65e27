package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.LengthEncoded;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.netty.buffer.ByteBuf;

/** What stands between a COM_QUERY's first byte and its SQL, once the client has negotiated query attributes. */
public final class QueryAttributes {
    static final int LENGTH_ENCODED = -1;

    private QueryAttributes() {}

    /** A COM_QUERY with no attributes. */
    public static byte[] query(byte[] sql, Capabilities capabilities) {
        var payload = new PayloadWriter().int1(Command.QUERY);
        if (capabilities.has(Capabilities.QUERY_ATTRIBUTES)) {
            payload.lengthEncoded(0).lengthEncoded(1);
        }
        return payload.bytes(sql).toBytes();
    }

    /** Where the SQL starts in the COM_QUERY at {@code payload}, or -1 if the attributes reach past {@code end}. */
    public static int sqlStart(ByteBuf bytes, int payload, int end, Capabilities capabilities) {
        if (!capabilities.has(Capabilities.QUERY_ATTRIBUTES)) {
            return payload + 1;
        }
        int nulls = afterInteger(bytes, afterInteger(bytes, payload + 1, end), end);
        long count = nulls < 0 ? 0 : LengthEncoded.value(bytes, payload + 1);
        if (count == 0) {
            return nulls;
        }
        if (count < 0 || count > 0xFFFF) {
            throw new MalformedPacketException("a query has too many attributes");
        }
        int types = nulls + ((int) count + 7) / 8 + 1;
        if (types > end) {
            return -1;
        }
        if (bytes.getByte(types - 1) != 1) {
            throw new MalformedPacketException("a query's attributes have no types");
        }
        int value = types;
        for (int i = 0; i < count && value >= 0; i++) {
            value = afterString(bytes, value + 2, end);
        }
        for (int i = 0, type = types; i < count && value >= 0; i++, type = afterString(bytes, type + 2, end)) {
            if ((bytes.getByte(nulls + i / 8) >> i % 8 & 1) == 0) {
                int width = width(bytes.getUnsignedByte(type));
                value = width == LENGTH_ENCODED ? afterString(bytes, value, end) : value + width;
            }
        }
        return value > end ? -1 : value;
    }

    /** Any other type is refused: reading it differently from the server would hide the start of the SQL. */
    static int width(int type) {
        return switch (type) {
            case 0x01 -> 1; // TINY
            case 0x02 -> 2; // SHORT
            case 0x03, 0x04 -> 4; // LONG, FLOAT
            case 0x05, 0x08 -> 8; // DOUBLE, LONGLONG
            case 0x00, 0x07, 0x0A, 0x0B, 0x0C -> LENGTH_ENCODED; // DECIMAL and the times
            case 0x0F, 0xF5, 0xF6, 0xF9, 0xFA, 0xFB, 0xFC, 0xFD, 0xFE -> LENGTH_ENCODED; // the strings
            default -> throw new MalformedPacketException("a query attribute has the unknown type " + type);
        };
    }

    private static int afterInteger(ByteBuf bytes, int index, int end) {
        if (index < 0 || index >= end) {
            return -1;
        }
        int after = index + LengthEncoded.width(bytes, index);
        return after > end ? -1 : after;
    }

    private static int afterString(ByteBuf bytes, int index, int end) {
        int start = afterInteger(bytes, index, end);
        long length = start < 0 ? -1 : LengthEncoded.value(bytes, index);
        return length < 0 || length > end - start ? -1 : start + (int) length;
    }
}
