package io.bdrproxy.replicator.value;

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
            case TypeCode.DECIMAL -> new JsonPrinter(out).print(node);
            case TypeCode.DATE -> cast(node, "DATE", out);
            case TypeCode.OLD_TIME -> cast(node, "TIME(6)", out);
            case TypeCode.OLD_DATETIME -> cast(node, "DATETIME(6)", out);
            case TypeCode.VARCHAR -> out.add("_binary").quoted(content);
            default ->
                throw new Stop("a JSON document holds a value of SQL type " + node.typeCode()
                        + ", which no statement can put there");
        }
    }

    private static void cast(JsonNode node, String type, Buffer out) {
        new JsonPrinter(out.add("CAST(")).print(node);
        out.add(" AS " + type + ")");
    }
}
