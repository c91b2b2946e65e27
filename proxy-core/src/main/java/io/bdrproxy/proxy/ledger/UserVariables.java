package io.bdrproxy.proxy.ledger;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.protocol.message.TextResult;
import io.bdrproxy.proxy.conversation.Conversation;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Reads user variables with their exact types, which only a result's column definitions tell. */
final class UserVariables {
    private static final int COLUMNS_EACH = 4;

    private UserVariables() {}

    /** The body of a SET that gives the variables their present values; empty if there are none. */
    static String assignments(Conversation conversation, Set<String> names) throws Immovable {
        if (names.isEmpty()) {
            return "";
        }
        if (names.size() > Holdings.MAX_VARIABLES || !US_ASCII.newEncoder().canEncode(String.join("", names))) {
            throw new Immovable("its user variables are too many, or have names outside ASCII");
        }
        List<String> variables =
                names.stream().map(name -> "@" + ObjectName.quote(name)).toList();
        var query = new StringJoiner(", ", "SELECT ", "");
        variables.forEach(
                name -> query.add("%1$s, CAST(%1$s AS BINARY), CHARSET(%1$s), COLLATION(%1$s)".formatted(name)));
        TextResult result = conversation.result(conversation.query(query.toString()));
        var assignments = new StringJoiner(", ");
        for (int i = 0; i < variables.size(); i++) {
            assignments.add(variables.get(i) + " = " + literal(result, i * COLUMNS_EACH));
        }
        return assignments.toString();
    }

    private static String literal(TextResult result, int column) throws Immovable {
        byte[] bytes = result.value(0, column + 1);
        if (result.value(0, column) == null) {
            return "NULL";
        }
        String text = result.text(0, column, US_ASCII);
        return switch (result.type(column)) {
            case SIGNED -> text;
            case UNSIGNED -> "CAST(" + text + " AS UNSIGNED)";
            case DECIMAL -> text.contains(".") ? text : "CAST(" + text + " AS DECIMAL(65, 0))";
            case DOUBLE -> text.contains("e") ? text : text + "e0";
            case OTHER -> {
                if (bytes == null) {
                    throw new Immovable("a user variable is too large to read");
                }
                yield "_%s X'%s' COLLATE `%s`"
                        .formatted(
                                result.text(0, column + 2, US_ASCII),
                                HexFormat.of().formatHex(bytes),
                                result.text(0, column + 3, US_ASCII));
            }
            case UNDESCRIBED -> throw new Immovable("it has user variables, and result metadata switched off");
        };
    }
}
