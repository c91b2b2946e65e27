package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.replicator.Stop;

/** SQL that builds a binary document again. MySQL takes no binary document from a client, and its text loses types. */
final class JsonExpression {
    private JsonExpression() {}

    static void write(JsonNode node, Buffer out) throws Stop {
        if (node.isContainer()) {
            out.add(node.isObject() ? "JSON_OBJECT(" : "JSON_ARRAY(");
            for (int i = 0, count = node.count(); i < count; i++) {
                if (i > 0) {
                    out.add(',');
                }
                if (node.isObject()) {
                    out.quoted(node.key(i)).add(',');
                }
                write(node.child(i), out);
            }
            out.add(')');
            return;
        }
        switch (node.type()) {
            case JsonNode.LITERAL -> out.add(node.literal());
            case JsonNode.STRING -> out.quoted(node.content());
            case JsonNode.DOUBLE -> {
                String text = Double.toString(node.real());
                out.add(text.contains("E") ? text : text + "e0");
            }
            case JsonNode.OPAQUE -> opaque(node, out);
            default -> {
                new JsonPrinter(out.add("CAST(")).print(node);
                out.add(node.isUnsigned() ? " AS UNSIGNED)" : " AS SIGNED)");
            }
        }
    }

    private static void opaque(JsonNode node, Buffer out) throws Stop {
        byte[] content = node.content();
        switch (node.typeCode()) {
            case TypeCode.DECIMAL -> {
                // A cast cannot keep more than 30 decimals, as a quotient may have. A literal with none would be an
                // integer.
                if (content[1] > 0) {
                    var text = new Buffer();
                    new JsonPrinter(text).print(node);
                    // A zero before the point would take the room of nine decimals.
                    out.add(new String(text.take(), US_ASCII).replaceFirst("^(-?)0", "$1"));
                } else {
                    cast(node, "DECIMAL(65)", out);
                }
            }
            case TypeCode.DATE -> cast(node, "DATE", out);
            case TypeCode.OLD_TIME -> time(node, out);
            case TypeCode.OLD_DATETIME -> cast(node, "DATETIME(6)", out);
            case TypeCode.VARCHAR -> out.add(binary(content));
            case TypeCode.OLD_TIMESTAMP -> {
                var text = new Buffer();
                new JsonPrinter(text).print(node);
                viaColumn(text.take(), "TIMESTAMP(6)", out);
            }
            case TypeCode.BIT ->
                viaColumn(
                        new Buffer()
                                .unsigned(new Cursor(content).bigEndian(content.length))
                                .take(),
                        "BIT(" + 8 * content.length + ")",
                        out);
            case TypeCode.STRING -> viaColumn(binary(content), "BINARY(" + content.length + ")", out);
            case TypeCode.TINY_BLOB -> viaColumn(binary(content), "TINYBLOB", out);
            case TypeCode.BLOB -> viaColumn(binary(content), "BLOB", out);
            case TypeCode.MEDIUM_BLOB -> viaColumn(binary(content), "MEDIUMBLOB", out);
            case TypeCode.LONG_BLOB -> viaColumn(binary(content), "LONGBLOB", out);
            default ->
                throw new Stop("a JSON document holds a value of SQL type " + node.typeCode()
                        + ", which no statement can put there");
        }
    }

    /** Some servers store 32 hours as 24 when they build a document. The expression asks, and then gives that much more. */
    private static void time(JsonNode node, Buffer out) {
        long packed = new Cursor(node.content()).littleEndian(8);
        long hours = Math.abs(packed) >> 36;
        if (hours < 32) {
            cast(node, "TIME(6)", out);
            return;
        }
        cast(node, "TIME(6)", out.add("IF(CAST(JSON_ARRAY(TIME'32:00:00') AS CHAR) LIKE '__32%',"));
        long days = (hours - 8) / 24;
        // The sum may be out of range, which only a server that needs it should notice.
        cast(node, "TIME(6)", out.add(",ADDTIME("));
        out.add(",'" + Long.signum(packed) * (8 * days) + ":00:00'))");
    }

    private static void cast(JsonNode node, String type, Buffer out) {
        new JsonPrinter(out.add("CAST(")).print(node);
        out.add(" AS " + type + ")");
    }

    private static byte[] binary(byte[] content) {
        return new Buffer().add("_binary").quoted(content).take();
    }

    /** No cast gives these types; only a column does. */
    private static void viaColumn(byte[] literal, String type, Buffer out) {
        out.add("(SELECT CAST(v AS JSON) FROM JSON_TABLE(JSON_ARRAY(")
                .add(literal)
                .add("), '$[0]' COLUMNS (v " + type + " PATH '$' ERROR ON ERROR)) t)");
    }
}
