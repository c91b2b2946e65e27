package io.bdrproxy.proxy.tls;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Wraps values in ASN.1's DER form. The JDK does all the parsing and signing; a library for this little would add a
 * tenth to the proxy's memory.
 */
final class Der {
    static final int INTEGER = 0x02;
    static final int BIT_STRING = 0x03;
    static final int OCTET_STRING = 0x04;
    static final int UTC_TIME = 0x17;
    static final int GENERALIZED_TIME = 0x18;
    static final int SEQUENCE = 0x30;

    private Der() {}

    static byte[] value(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        var value = new ByteArrayOutputStream();
        value.write(tag);
        int lengthBytes = length < 0x80 ? 0 : (BigInteger.valueOf(length).bitLength() + 7) / 8;
        value.write(lengthBytes == 0 ? length : 0x80 + lengthBytes);
        for (int i = lengthBytes - 1; i >= 0; i--) {
            value.write(length >> (8 * i));
        }
        Arrays.stream(parts).forEach(value::writeBytes);
        return value.toByteArray();
    }

    /** The first element of a sequence that the JDK has encoded. */
    static byte[] firstOf(byte[] sequence) {
        int start = 2 + lengthBytes(sequence, 0);
        int lengthBytes = lengthBytes(sequence, start);
        int length = lengthBytes == 0
                ? sequence[start + 1]
                : new BigInteger(1, sequence, start + 2, lengthBytes).intValueExact();
        return Arrays.copyOfRange(sequence, start, start + 2 + lengthBytes + length);
    }

    private static int lengthBytes(byte[] bytes, int value) {
        return bytes[value + 1] < 0 ? bytes[value + 1] & 0x7F : 0;
    }
}
