package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.MathContext;

/** Floating-point numbers as the servers print and store them. */
public final class Doubles {
    /** Further from the point than this, the servers print an exponent. */
    private static final int PLAIN_DIGITS = 15;

    private Doubles() {}

    public static double parse(byte[] text) {
        return Double.parseDouble(new String(text, ISO_8859_1));
    }

    public static boolean isNegativeZero(byte[] text) {
        return text.length == 2 && text[0] == '-' && text[1] == '0';
    }

    /** Writes the shortest text that reads back as this value. */
    public static void print(double value, Buffer out) {
        if (Double.doubleToRawLongBits(value) < 0) {
            out.add('-');
        }
        double size = Math.abs(value);
        if (size < 1e15 && size == Math.rint(size)) {
            out.signed((long) size);
        } else if (size >= 1e-3 && size < 1e7) {
            out.add(Double.toString(size));
        } else {
            print(shortest(size), out);
        }
    }

    static BigDecimal shortest(double value) {
        BigDecimal decimal = BigDecimal.valueOf(value).stripTrailingZeros();
        if (decimal.precision() == 2) {
            // Java gives two digits where one would do, if they are nearer: 4.9E-324.
            BigDecimal rounded = decimal.round(new MathContext(1));
            return rounded.doubleValue() == value ? rounded : decimal;
        }
        return decimal;
    }

    private static void print(BigDecimal value, Buffer out) {
        int point = value.precision() - value.scale();
        if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || value.scale() > 0)) {
            out.add(value.toPlainString());
        } else {
            out.add(value.scaleByPowerOfTen(1 - point).toPlainString()).add('e').signed(point - 1L);
        }
    }

    /**
     * A number that a FLOAT(M,D) or DOUBLE(M,D) column stores as exactly this value, or NaN if there is none. It is not
     * always the value itself: FLOAT(10,2) stores 99999999.99 as 1e8, which it refuses.
     */
    public static double storedAs(double value, Type type) {
        double unit = Double.parseDouble("1e" + type.scale());
        double most = Double.parseDouble("1e" + (type.size() - type.scale())) - 1 / unit;
        double start = Math.max(-most, Math.min(most, value));
        for (int step = 0; step < 16; step++) {
            double tried =
                    step == 0 ? start : start + (step % 2 == 0 ? step / 2 : -(step / 2) - 1) * Math.ulp(start) / 2;
            double whole = Math.floor(tried);
            double stored = whole + Math.rint((tried - whole) * unit) / unit;
            if (Math.abs(stored) <= most && (type.kind() == Kind.FLOAT ? (double) (float) stored : stored) == value) {
                return tried;
            }
        }
        return Double.NaN;
    }
}
