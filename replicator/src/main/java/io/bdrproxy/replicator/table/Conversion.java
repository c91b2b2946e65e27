package io.bdrproxy.replicator.table;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Doubles;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Type;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** Turns a value of one type into the same value of another. */
@FunctionalInterface
interface Conversion {
    Conversion NONE = value -> value;

    /** Throws IllegalArgumentException, with the reason, if this value would change. */
    byte[] apply(byte[] value);

    /** Empty if the kinds do not go together. Whether the target is large enough is for {@link #fits} to say. */
    static Optional<Conversion> between(Type from, Type to) {
        Optional<Conversion> printing = Printed.between(from, to);
        if (printing.isPresent()) {
            return printing;
        }
        Kind kind = from.kind();
        boolean same = kind == to.kind();
        return Optional.ofNullable(
                switch (to.kind()) {
                    case INTEGER, YEAR, DATE, GEOMETRY -> same ? NONE : null;
                    case DECIMAL -> same || kind == Kind.INTEGER ? decimals(from, to) : null;
                    case FLOAT, DOUBLE -> same || kind == Kind.FLOAT ? floating(to) : null;
                    case TIME, TIMESTAMP -> same ? decimals(from, to) : null;
                    case DATETIME ->
                        same
                                ? decimals(from, to)
                                : kind == Kind.DATE
                                        ? suffix(" 00:00:00" + (to.scale() > 0 ? "." : "") + "0".repeat(to.scale()))
                                        : null;
                    case BIT -> same ? bits(from, to) : null;
                    case CHAR -> same ? text(from.characterSet(), to) : null;
                    case VARCHAR, TEXT ->
                        kind == Kind.JSON
                                ? document(text(CharacterSet.UTF8MB4, to))
                                : kind.isText() ? text(from.characterSet(), to) : null;
                    case BINARY, INET4, INET6, UUID -> kind == Kind.BINARY && from.size() == to.size() ? NONE : null;
                    case VARBINARY, BLOB ->
                        kind == Kind.BINARY || kind == Kind.VARBINARY || kind == Kind.BLOB ? NONE : null;
                    case VECTOR -> same || kind == Kind.VARBINARY ? value -> within(value, to) : null;
                    case ENUM, SET -> same ? members(from, to) : null;
                    case JSON ->
                        same
                                ? NONE
                                : kind.isText()
                                        ? value -> Json.ofText(recode(value, from.characterSet(), CharacterSet.UTF8MB4))
                                        : null;
                });
    }

    /** Whether the second type has room for every value of the first. */
    static boolean fits(Type from, Type to) {
        boolean sign = from.unsigned() || !to.unsigned();
        return switch (to.kind()) {
            case INTEGER ->
                sign && (from.unsigned() == to.unsigned() ? from.size() <= to.size() : from.size() < to.size());
            case DECIMAL -> sign && from.scale() <= to.scale() && wholeDigits(from) <= wholeDigits(to);
            case FLOAT, DOUBLE -> sign;
            case TIME, DATETIME, TIMESTAMP -> from.scale() <= to.scale();
            case CHAR, VARCHAR -> characters(from) <= characters(to);
            case BIT, TEXT, VARBINARY, BLOB -> from.size() <= to.size();
            default -> true;
        };
    }

    private static long wholeDigits(Type type) {
        return type.kind() == Kind.DECIMAL
                ? type.size() - type.scale()
                : BigInteger.ONE
                        .shiftLeft(8 * (int) type.size() - (type.unsigned() ? 0 : 1))
                        .toString()
                        .length();
    }

    private static long characters(Type type) {
        return type.kind() == Kind.TEXT
                ? type.size()
                : type.size() / type.characterSet().longest();
    }

    private static Conversion decimals(Type from, Type to) {
        return to.scale() <= from.scale()
                ? NONE
                : suffix((from.scale() == 0 ? "." : "") + "0".repeat(to.scale() - from.scale()));
    }

    private static Conversion suffix(String text) {
        byte[] suffix = text.getBytes(US_ASCII);
        return value -> new Buffer().add(value).add(suffix).take();
    }

    /** The log does not give the M and D of FLOAT(M,D), so each value is tried. */
    private static Conversion floating(Type to) {
        return to.size() == 0
                ? NONE
                : value -> {
                    if (Double.isNaN(Doubles.storedAs(Doubles.parse(value), to))) {
                        throw new IllegalArgumentException("it would be rounded");
                    }
                    return value;
                };
    }

    private static Conversion bits(Type from, Type to) {
        int more = (int) ((to.size() + 7) / 8 - (from.size() + 7) / 8);
        return more <= 0
                ? NONE
                : value -> new Buffer().repeat(0, more).add(value).take();
    }

    private static Conversion document(Conversion text) {
        return value -> text.apply(Json.text(value));
    }

    private static Conversion text(CharacterSet from, Type to) {
        boolean subset = from == CharacterSet.UTF8MB3 && to.characterSet() == CharacterSet.UTF8MB4;
        return from == to.characterSet() || subset ? NONE : value -> within(recode(value, from, to.characterSet()), to);
    }

    private static byte[] recode(byte[] value, CharacterSet from, CharacterSet to) {
        if (from == to
                || (from.extendsAscii()
                        && to.extendsAscii()
                        && IntStream.range(0, value.length).allMatch(i -> value[i] >= 0))) {
            return value;
        }
        if (!from.isConvertible() || !to.isConvertible()) {
            throw new IllegalArgumentException("links convert only ASCII from " + from + " to " + to);
        }
        return from.decode(value)
                .flatMap(to::encode)
                .orElseThrow(() -> new IllegalArgumentException("it has a character that " + to + " lacks"));
    }

    private static byte[] within(byte[] value, Type to) {
        if (value.length > to.size()) {
            throw new IllegalArgumentException("it is too long");
        }
        return value;
    }

    private static Conversion members(Type from, Type to) {
        int count = from.labels().size();
        if (count <= to.labels().size() && from.labels().equals(to.labels().subList(0, count))) {
            return NONE;
        }
        Map<String, Integer> positions = new HashMap<>();

        for (int i = to.labels().size() - 1; i >= 0; i--) {
            positions.put(to.labels().get(i), i);
        }
        return value -> {
            long number = 0;
            for (String member : from.members(value)) {
                Integer position = positions.get(member);
                if (position == null) {
                    throw new IllegalArgumentException("there is no member '" + member + "'");
                }
                number |= to.kind() == Kind.ENUM ? position + 1 : 1L << position;
            }
            return new Buffer().unsigned(number).take();
        };
    }
}
