package io.bdrproxy.replicator.value;

import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Prints a binary document as the server does, and notes whether the server would read that text back unchanged. */
final class JsonPrinter {
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    /** An escaped control character is the longest text for a byte. */
    private static final int MOST_CHARACTERS_FOR_A_BYTE = 6;

    private final Buffer out;
    private final int origin;
    private boolean faithful = true;

    JsonPrinter(Buffer out) {
        this.origin = out.length();
        this.out = out;
    }

    /** The server reads a whole number as unsigned from 2^32 on. */
    static boolean isReadAsUnsigned(long value) {
        return value >= 1L << 32;
    }

    static boolean prints(double value, String text) {
        var out = new Buffer();
        new JsonPrinter(out).real(value);
        return new String(out.take(), StandardCharsets.US_ASCII).equals(text);
    }

    boolean isFaithful() {
        return faithful;
    }

    void print(JsonNode node) {
        if (node.isContainer()) {
            container(node);
            return;
        }
        switch (node.type()) {
            case JsonNode.LITERAL -> out.add(node.literal());
            case JsonNode.INT16, JsonNode.INT32, JsonNode.INT64 -> {
                out.signed(node.integer());
                faithful &= !isReadAsUnsigned(node.integer());
            }
            case JsonNode.UINT16, JsonNode.UINT32, JsonNode.UINT64 -> {
                out.unsigned(node.integer());
                faithful &= node.integer() < 0 || isReadAsUnsigned(node.integer());
            }
            case JsonNode.DOUBLE -> real(node.real());
            case JsonNode.STRING -> string(node.content());
            case JsonNode.OPAQUE -> {
                opaque(node.typeCode(), node.content());
                faithful = false;
            }
            default -> throw new IllegalArgumentException("a JSON value has the unknown type " + node.type());
        }
    }

    private void container(JsonNode node) {
        out.add(node.isObject() ? '{' : '[');
        byte[] previous = null;
        for (int i = 0, count = node.count(); i < count; i++) {
            if (i > 0) {
                out.add(',').add(' ');
            }
            if (node.isObject()) {
                byte[] key = node.key(i);
                faithful &= previous == null || JsonNode.KEY_ORDER.compare(previous, key) < 0;
                previous = key;
                string(key);
                out.add(':').add(' ');
            }
            print(node.child(i));
            // Offsets that lead to one value many times would give a text of any length.
            Cursor.require(
                    out.length() - origin <= (long) MOST_CHARACTERS_FOR_A_BYTE * node.documentLength(),
                    "a JSON document's values overlap");
        }
        out.add(node.isObject() ? '}' : ']');
    }

    private void string(byte[] text) {
        Json.string(text, 0, text.length, out);
    }

    private void real(double value) {
        int start = out.length();
        Doubles.print(value, out);
        int digits = 0;
        boolean point = false;
        boolean exponent = false;
        for (int i = start; i < out.length(); i++) {
            byte character = out.array()[i];
            digits += character >= '0' ? 1 : 0;
            point |= character == '.';
            exponent |= character == 'e';
        }
        if (!point && !exponent) {
            out.add('.').add('0');
        }
        // The server's JSON parser can be off by one in the last place, unless the digits fit a double exactly.
        faithful &= !exponent && digits < 15;
    }

    private void opaque(int code, byte[] content) {
        var in = new Cursor(content);
        switch (code) {
            case TypeCode.DECIMAL -> Decimals.decode(in, in.next(), in.next(), out);
            case TypeCode.DATE -> Temporals.date(in.littleEndian(8), out.add('"'));
            case TypeCode.OLD_TIME -> Temporals.time(in.littleEndian(8), 6, out.add('"'));
            case TypeCode.OLD_DATETIME, TypeCode.OLD_TIMESTAMP ->
                Temporals.dateTime(in.littleEndian(8), 6, out.add('"'));
            case TypeCode.VAR_STRING -> string(content);
            default ->
                out.add("\"base64:type")
                        .signed(code)
                        .add(':')
                        .add(BASE64.encodeToString(content).replace("\n", "\\n"));
        }
        if (code != TypeCode.DECIMAL && code != TypeCode.VAR_STRING) {
            out.add('"');
        }
    }
}
