package io.bdrproxy.proxy.guard;

import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.proxy.conversation.Conversation;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The client's FOUND_ROWS(), which each of our queries overwrites. Only a query that finds as many rows can set it. */
final class FoundRows {
    /** The server counts to the value, so a larger one would hold the client's statement up. */
    private static final int MAX_DIGITS = 6;

    private static final String TEN_ROWS = IntStream.range(0, 10)
            .mapToObj(digit -> "SELECT " + digit)
            .collect(Collectors.joining(" UNION ALL ", "(", ")"));

    /** Empty while the session has its own value. */
    private String overwritten = "";

    /** Takes the value that one of our queries read. Only the first reads the client's. */
    void note(String value) {
        overwritten = overwritten.isEmpty() ? value : overwritten;
    }

    /** A query runs even for 1, to clear MySQL's warning that the function is deprecated. */
    void putBack(Conversation conversation) {
        if (!overwritten.isEmpty()) {
            String query = finding(overwritten.length() > MAX_DIGITS ? 1 : Integer.parseInt(overwritten));
            overwritten = "";
            if (ErrorPacket.is(conversation.query(query).getLast())) {
                conversation.query(Visibility.CLEARS_WARNINGS);
            }
        }
    }

    /** The rows that an offset skips count as found, and are not sent. */
    private static String finding(int rows) {
        if (rows <= 1) {
            return "SELECT 1 FROM DUAL WHERE " + rows + " LIMIT 1";
        }
        return IntStream.range(0, Integer.toString(rows).length())
                .mapToObj(table -> TEN_ROWS + " AS t" + table)
                .collect(Collectors.joining(", ", "SELECT 1 FROM ", " LIMIT " + (rows - 1) + ", 1"));
    }
}
