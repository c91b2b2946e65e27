package io.bdrproxy.replicator.value;

import io.bdrproxy.replicator.Stop;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * A value of MySQL's JSON type, as a {@link Row} holds it: the server's text, in UTF-8. That text does not tell a DECIMAL
 * from a double, or a date from a string. So where the server would not read it back as the same document, a value from
 * the log goes on with a zero byte and the binary document.
 */
public final class Json {
    private Json() {}

    static byte[] ofBinary(byte[] binary) {
        var out = new Buffer();
        var printer = new JsonPrinter(out);
        printer.print(JsonNode.root(binary));
        return (printer.isFaithful() ? out : out.add(0).add(binary)).take();
    }

    /**
     * From any JSON text.
     *
     * @throws IllegalArgumentException if it is not JSON, or MySQL cannot hold what it says
     */
    public static byte[] ofText(byte[] text) {
        return ofBinary(JsonParser.toBinary(text));
    }

    /** From the server's own text, which it would not always read back as a document that prints the same. */
    public static byte[] ofPrinted(byte[] text) {
        return ofBinary(JsonParser.toBinary(text, true));
    }

    public static byte[] text(byte[] value) {
        int end = textLength(value);
        return end == value.length ? value : Arrays.copyOf(value, end);
    }

    /** Whether the text says all. */
    public static boolean isPlain(byte[] value) {
        return textLength(value) == value.length;
    }

    /** Writes an expression that builds the document, with each scalar in its type. */
    public static void expression(byte[] value, Buffer out) throws Stop {
        JsonExpression.write(JsonNode.root(binary(value)), out.add("CAST("));
        out.add(" AS JSON)");
    }

    static byte[] binary(byte[] value) {
        int end = textLength(value);
        return end == value.length ? JsonParser.toBinary(value) : Arrays.copyOfRange(value, end + 1, value.length);
    }

    /** Only the text counts, since a value that is read from the server has no more. */
    static boolean same(byte[] a, byte[] b) {
        return Arrays.equals(a, 0, textLength(a), b, 0, textLength(b));
    }

    /** Writes UTF-8 as a JSON string, with the server's escapes. */
    public static void string(byte[] text, int from, int to, Buffer out) {
        out.add('"');
        int start = from;
        for (int i = from; i < to; i++) {
            int character = text[i] & 0xFF;
            if (character < ' ' || character == '"' || character == '\\') {
                int known = "\"\\\b\f\n\r\t".indexOf(character);
                out.add(text, start, i).add('\\');
                if (known >= 0) {
                    out.add("\"\\bfnrt".charAt(known));
                } else {
                    out.add('u').add(HexFormat.of().toHexDigits((char) character));
                }
                start = i + 1;
            }
        }
        out.add(text, start, to).add('"');
    }

    private static int textLength(byte[] value) {
        int end = 0;
        while (end < value.length && value[end] != 0) {
            end++;
        }
        return end;
    }
}
