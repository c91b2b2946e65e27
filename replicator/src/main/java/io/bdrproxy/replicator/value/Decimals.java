package io.bdrproxy.replicator.value;

import java.util.Arrays;

/** DECIMAL's binary form: groups of nine digits in four bytes, with shorter groups at both ends. */
final class Decimals {
    private static final int GROUP = 9;
    private static final int[] BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    private static final int[] LIMITS = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private Decimals() {}

    static void decode(Cursor in, int precision, int scale, Buffer out) {
        Cursor.require(precision > 0 && scale <= precision, "a DECIMAL has impossible digits");
        int first = in.array()[in.skip(0)];
        // The first bit is set unless the number is negative, in which case all the other bits are inverted.
        long invert = first < 0 ? 0 : -1;
        int start = out.length();
        if (first >= 0) {
            out.add('-');
        }
        long any = 0;
        boolean leading = true;
        for (int done = 0; done < precision; ) {
            int digits = groupAt(done, precision, scale);
            int bits = 8 * BYTES[digits];
            long group =
                    (in.bigEndian(BYTES[digits]) ^ invert ^ (done == 0 ? 1L << (bits - 1) : 0)) & ((1L << bits) - 1);
            Cursor.require(group < LIMITS[digits], "a DECIMAL has impossible digits");
            if (done == precision - scale) {
                (leading ? out.add('0') : out).add('.');
                leading = false;
            }
            if (!leading || group != 0) {
                out.digits(group, leading ? 1 : digits);
                leading = false;
            }
            any |= group;
            done += digits;
        }
        if (leading) {
            out.add('0');
        }
        if (any == 0 && first >= 0) {
            byte[] all = out.take();
            out.add(all, 0, start).add(all, start + 1, all.length);
        }
    }

    /** The text has exactly {@code scale} decimals. */
    static void encode(byte[] text, int precision, int scale, Buffer out) {
        byte[] all = new byte[precision];
        Arrays.fill(all, (byte) '0');
        for (int from = text.length - 1, to = precision - 1; from >= 0 && to >= 0; from--) {
            if (text[from] >= '0') {
                all[to--] = text[from];
            }
        }
        long invert = text[0] == '-' ? -1 : 0;
        for (int done = 0; done < precision; ) {
            int digits = groupAt(done, precision, scale);
            long sign = done == 0 ? 1L << (8 * BYTES[digits] - 1) : 0;
            out.bigEndian(Buffer.parse(all, done, done + digits) ^ invert ^ sign, BYTES[digits]);
            done += digits;
        }
    }

    private static int groupAt(int done, int precision, int scale) {
        int whole = precision - scale;
        return done == 0 && whole % GROUP != 0 ? whole % GROUP : Math.min(GROUP, precision - done);
    }
}
