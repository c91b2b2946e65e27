package io.bdrproxy.replicator.value;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A column's type, as both the log and the catalogue can give it.
 *
 * @param size the bytes of an integer, the bits of a BIT, the digits of a DECIMAL, the M of FLOAT(M,D) or 0, and the
 *     most bytes of any string
 * @param scale the decimals of a number or of seconds
 * @param labels the members of an ENUM or SET
 * @param compressed MariaDB's attribute
 */
public record Type(
        Kind kind,
        long size,
        int scale,
        boolean unsigned,
        CharacterSet characterSet,
        List<String> labels,
        boolean compressed) {

    static Type of(Kind kind, long size, int scale, boolean unsigned) {
        return new Type(kind, size, scale, unsigned, CharacterSet.BINARY, List.of(), false);
    }

    /** How many bytes of a row image hold a string's length, or the number of an ENUM or SET. */
    int width() {
        return switch (kind) {
            case ENUM -> labels.size() < 256 ? 1 : 2;
            case SET -> labels.size() > 32 ? 8 : (labels.size() + 7) / 8;
            case TEXT, BLOB -> (Long.SIZE - Long.numberOfLeadingZeros(size) + 7) / 8;
            case JSON, GEOMETRY, VECTOR -> 4;
            default -> size + (compressed ? 1 : 0) < 256 ? 1 : 2;
        };
    }

    /** The members that a value of an ENUM or SET stands for: none for the error value. */
    public List<String> members(byte[] value) {
        long number = Buffer.parse(value);
        if (kind == Kind.ENUM) {
            return number == 0 ? List.of() : List.of(labels.get((int) number - 1));
        }
        return IntStream.range(0, labels.size())
                .filter(bit -> (number >>> bit & 1) != 0)
                .mapToObj(labels::get)
                .toList();
    }

    /** Whether two values that are not NULL are the same, though one be spelt by the server and the other by us. */
    public boolean same(byte[] a, byte[] b) {
        if (Arrays.equals(a, b)) {
            return true;
        }
        return kind.isFloating()
                ? Double.compare(Doubles.parse(a), Doubles.parse(b)) == 0
                : kind == Kind.JSON && Json.same(a, b);
    }

    @Override
    public String toString() {
        String sign = unsigned ? " UNSIGNED" : "";
        return switch (kind) {
            case INTEGER ->
                (size == 1 ? "TINY" : size == 2 ? "SMALL" : size == 3 ? "MEDIUM" : size == 4 ? "" : "BIG") + "INT"
                        + sign;
            case DECIMAL -> "DECIMAL(" + size + "," + scale + ")" + sign;
            case FLOAT, DOUBLE -> kind + (size == 0 ? "" : "(" + size + "," + scale + ")") + sign;
            case TIME, DATETIME, TIMESTAMP -> kind + "(" + scale + ")";
            case BIT, BINARY, VARBINARY, BLOB -> kind + "(" + size + ")";
            case CHAR, VARCHAR -> kind + "(" + size / characterSet.longest() + ") in " + characterSet;
            case TEXT -> "TEXT of " + size + " bytes in " + characterSet;
            default -> kind.toString();
        };
    }
}
