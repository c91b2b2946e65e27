package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns JSON text into MySQL's binary document, in the types that the server would choose. */
final class JsonParser {
    /** More than any number that MySQL holds can need. Reading one takes time by the square of its length. */
    private static final int LONGEST_NUMBER = 1100;

    private static final int MOST_DIGITS = 65;
    private static final int MOST_DECIMALS = 30;
    private static final int MOST_COMPUTED_DIGITS = 255;
    private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    @SuppressWarnings("ArrayRecordComponent")
    private record Value(int type, byte[] bytes) {}

    /** One character for each byte, so that bytes which Java would not take for UTF-8 stay as they are. */
    private final String text;

    private final boolean printed;
    private int position;

    private JsonParser(String text, boolean printed) {
        this.text = text;
        this.printed = printed;
    }

    static byte[] toBinary(byte[] text) {
        return toBinary(text, false);
    }

    /** @param printed whether the server wrote the text, so that a number which no double prints as is a DECIMAL */
    static byte[] toBinary(byte[] text, boolean printed) {
        var parser = new JsonParser(new String(text, ISO_8859_1), printed);
        Value value = parser.value(0);
        parser.skipSpace();
        parser.require(parser.position == parser.text.length(), "more text");
        return new Buffer().add(value.type()).add(value.bytes()).take();
    }

    private Value value(int depth) {
        require(depth <= JsonNode.DEEPEST, "too many levels");
        if (accept("{")) {
            var members = new TreeMap<byte[], Value>(JsonNode.KEY_ORDER);
            while (hasNext("}", members.isEmpty())) {
                require(accept("\""), "no key");
                byte[] key = string();
                require(key.length <= 0xFFFF && accept(":"), "a bad key");
                require(members.put(key, value(depth + 1)) == null, "a repeated key");
            }
            return container(JsonNode.SMALL_OBJECT, members.keySet(), members.values());
        }
        if (accept("[")) {
            List<Value> elements = new ArrayList<>();
            while (hasNext("]", elements.isEmpty())) {
                elements.add(value(depth + 1));
            }
            return container(JsonNode.SMALL_ARRAY, List.of(), elements);
        }
        if (accept("\"")) {
            return new Value(JsonNode.STRING, sized(new Buffer(), string()));
        }
        for (int code = 0; code < JsonNode.LITERALS.size(); code++) {
            if (accept(JsonNode.LITERALS.get(code))) {
                return new Value(JsonNode.LITERAL, new byte[] {(byte) code});
            }
        }
        return number();
    }

    private boolean hasNext(String close, boolean first) {
        if (accept(close)) {
            return false;
        }
        require(first || accept(","), "no comma");
        return true;
    }

    private byte[] string() {
        var value = new Buffer();
        for (char character = next(); character != '"'; character = next()) {
            require(character >= ' ', "a control character");
            if (character != '\\') {
                value.add(character);
                continue;
            }
            int known = "\"\\/bfnrtu".indexOf(next());
            require(known >= 0, "a bad escape");
            value.add(known < 8 ? "\"\\/\b\f\n\r\t".substring(known, known + 1) : escapedCharacter());
        }
        return value.take();
    }

    private String escapedCharacter() {
        char first = codeUnit();
        if (!Character.isSurrogate(first)) {
            return String.valueOf(first);
        }
        char second = next() == '\\' && next() == 'u' ? codeUnit() : first;
        require(Character.isSurrogatePair(first, second), "half a surrogate pair");
        return new String(new char[] {first, second});
    }

    private char codeUnit() {
        return (char) HexFormat.fromHexDigits(new String(new char[] {next(), next(), next(), next()}));
    }

    private Value number() {
        Matcher number = NUMBER.matcher(text).region(position, text.length());
        require(number.lookingAt(), "no value");
        require(number.end() - position <= LONGEST_NUMBER, "a number that would be rounded");
        position = number.end();
        var exact = new BigDecimal(number.group());
        if (number.group(1) == null && number.group(2) == null) {
            int bits = exact.toBigInteger().bitLength();
            long value = exact.longValue();
            if (bits < Long.SIZE || (bits == Long.SIZE && exact.signum() > 0)) {
                boolean unsigned = bits == Long.SIZE || JsonPrinter.isReadAsUnsigned(value);
                int type = unsigned
                        ? JsonNode.UINT64
                        : bits < 16 ? JsonNode.INT16 : bits < 32 ? JsonNode.INT32 : JsonNode.INT64;
                return new Value(
                        type,
                        new Buffer()
                                .littleEndian(value, bits < 16 ? 2 : bits < 32 ? 4 : 8)
                                .take());
            }
        }
        double real = Double.parseDouble(number.group());
        // Seventeen digits are what some programs print for any double.
        if (Double.isFinite(real)
                && (printed
                        ? JsonPrinter.prints(real, number.group())
                        : real == 0
                                ? exact.signum() == 0
                                : exact.stripTrailingZeros().precision() <= 17)) {
            return new Value(
                    JsonNode.DOUBLE,
                    new Buffer()
                            .littleEndian(Double.doubleToRawLongBits(real), 8)
                            .take());
        }
        int scale = Math.max(0, exact.scale());
        long precision = Math.max(1, (long) exact.precision() - exact.scale()) + scale;
        require(
                printed ? precision <= MOST_COMPUTED_DIGITS : precision <= MOST_DIGITS && scale <= MOST_DECIMALS,
                "a number that would be rounded");
        var decimal = new Buffer().add((int) precision).add(scale);
        Decimals.encode(exact.toPlainString().getBytes(US_ASCII), (int) precision, scale, decimal);
        return new Value(JsonNode.OPAQUE, sized(new Buffer().add(TypeCode.DECIMAL), decimal.take()));
    }

    private static byte[] sized(Buffer out, byte[] content) {
        int rest = content.length;
        for (; rest >= 0x80; rest >>= 7) {
            out.add(rest | 0x80);
        }
        return out.add(rest).add(content).take();
    }

    /** The large form, whose type is the next, is for a container whose offsets do not fit two bytes. */
    private static Value container(int smallType, Collection<byte[]> keys, Collection<Value> values) {
        byte[] small = container(keys, values, 2);
        return small.length <= 0xFFFF
                ? new Value(smallType, small)
                : new Value(smallType + 1, container(keys, values, 4));
    }

    private static byte[] container(Collection<byte[]> keys, Collection<Value> values, int width) {
        var out = new Buffer().littleEndian(values.size(), width);
        out.repeat(0, width + keys.size() * (width + 2) + values.size() * (width + 1));
        int entry = 2 * width;
        for (byte[] key : keys) {
            out.overwrite(entry, out.length(), width)
                    .overwrite(entry + width, key.length, 2)
                    .add(key);
            entry += width + 2;
        }
        for (Value value : values) {
            out.overwrite(entry, value.type(), 1);
            if (JsonNode.isInline(value.type(), width)) {
                long inline = new Cursor(value.bytes()).littleEndian(value.bytes().length);
                out.overwrite(entry + 1, value.type() == JsonNode.INT16 ? (short) inline : inline, width);
            } else {
                out.overwrite(entry + 1, out.length(), width).add(value.bytes());
            }
            entry += width + 1;
        }
        return out.overwrite(width, out.length(), width).take();
    }

    private boolean accept(String token) {
        skipSpace();
        boolean found = text.startsWith(token, position);
        position += found ? token.length() : 0;
        return found;
    }

    private void skipSpace() {
        while (position < text.length() && " \t\r\n".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
    }

    private char next() {
        require(position < text.length(), "an unclosed string");
        return text.charAt(position++);
    }

    private void require(boolean condition, String found) {
        if (!condition) {
            throw failure(found);
        }
    }

    private IllegalArgumentException failure(String found) {
        return new IllegalArgumentException("the JSON text has " + found + " at byte " + position);
    }
}
