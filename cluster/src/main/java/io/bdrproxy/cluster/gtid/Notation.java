package io.bdrproxy.cluster.gtid;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the pieces of GTIDs' text. A fault is an IllegalArgumentException that quotes the piece. */
final class Notation {
    private static final Pattern ORIGIN =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(:[a-zA-Z_]\\w{0,31})?");

    private Notation() {}

    /** The mysql client's batch mode prints a line end as a backslash and an n. */
    static List<String> items(String list) {
        return Stream.of(list.replace("\\n", "\n").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    static String origin(String text) {
        if (!ORIGIN.matcher(text).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a server's UUID, with or without a tag");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    static long number(String text) {
        try {
            long number = Long.parseLong(text.strip());
            if (number > 0 && number < Long.MAX_VALUE) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            // The same complaint as for one out of range.
        }
        throw new IllegalArgumentException("'" + text + "' is not a transaction's number, which counts from 1");
    }
}
