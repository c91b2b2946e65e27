package io.bdrproxy.proxy.screen;

import io.bdrproxy.policy.lex.Ascii;
import io.netty.buffer.ByteBuf;
import java.util.stream.Stream;

/**
 * Rules out, without allocating, that SQL holds a second statement, a user variable, or a function that keeps or reads
 * a session's state.
 */
public final class Mentions {
    private static final String[] FUNCTIONS = {"get_lock", "last_insert_id", "found_rows", "row_count"};
    private static final int[] UNDERSCORES =
            Stream.of(FUNCTIONS).mapToInt(name -> name.indexOf('_')).toArray();

    /** The bytes that {@link #outsideStrings} has a case for. A table is quicker than a switch. */
    private static final boolean[] NOTABLE = new boolean[256];

    static {
        ";_@`'\"#$-/".chars().forEach(character -> NOTABLE[character] = true);
    }

    private Mentions() {}

    /**
     * May say yes in error, as for a comment that holds such a word. It reads quotes as the lexer does in UTF-8.
     *
     * @param end where the text ends, less any trailing semicolon
     * @param escapes whether a backslash escapes in a string
     */
    public static boolean ofSessionState(ByteBuf sql, int start, int end, boolean escapes) {
        return anywhere(sql, start, start, end) && outsideStrings(sql, start, end, escapes);
    }

    private static boolean anywhere(ByteBuf sql, int start, int from, int end) {
        for (int at = candidate(sql, from, end); at >= 0; at = candidate(sql, at + 1, end)) {
            if (isMention(sql, start, at, end)) {
                return true;
            }
        }
        return false;
    }

    private static int candidate(ByteBuf sql, int from, int end) {
        return Search.first(sql, from, end, ';', '_', '@');
    }

    /** The data of a large INSERT is bound to hold a semicolon or an at sign, and lexing it all would cost tenfold. */
    private static boolean outsideStrings(ByteBuf sql, int start, int end, boolean escapes) {
        boolean inName = false;
        int first = Screen.skipBlanks(sql, start, end, false);
        for (int at = Math.max(start, first); at < end; at++) {
            int current = sql.getByte(at);
            if (!NOTABLE[current & 0xFF]) {
                continue;
            }
            switch (current) {
                case ';', '_', '@' -> {
                    if (isMention(sql, start, at, end)) {
                        return true;
                    }
                }
                case '`' -> inName = !inName;
                case '\'', '"' -> at = inName ? at : closingQuote(sql, at, end, escapes);
                case '#', '$', '-', '/' -> {
                    if (!inName && mayHideQuotes(sql, at, end)) {
                        return anywhere(sql, start, at, end);
                    }
                }
                default -> {}
            }
        }
        return false;
    }

    /** Whether a comment or a dollar-quoted string may start here. */
    private static boolean mayHideQuotes(ByteBuf sql, int at, int end) {
        int current = sql.getByte(at);
        int next = at + 1 < end ? sql.getByte(at + 1) : 0;
        return current == '-' ? next == '-' : current != '/' || next == '*';
    }

    /** A doubled quote is taken for the end of one string and the start of the next. */
    private static int closingQuote(ByteBuf sql, int opening, int end, boolean escapes) {
        int quote = sql.getByte(opening);
        int escape = escapes ? '\\' : quote;
        int at = Search.first(sql, opening + 1, end, quote, quote, escape);
        while (at >= 0 && sql.getByte(at) != quote) {
            at = Search.first(sql, at + 2, end, quote, quote, escape);
        }
        return at < 0 ? end : at;
    }

    private static boolean isMention(ByteBuf sql, int start, int at, int end) {
        return switch (sql.getByte(at)) {
            case '_' -> isFunction(sql, start, at, end);
            case '@' -> isVariable(sql, start, at, end);
            default -> true;
        };
    }

    private static boolean isFunction(ByteBuf sql, int start, int underscore, int end) {
        for (int i = 0; i < FUNCTIONS.length; i++) {
            if (has(FUNCTIONS[i], sql, start, underscore - UNDERSCORES[i], end)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isVariable(ByteBuf sql, int start, int at, int end) {
        if (has("@@", sql, start, at - 1, end)) {
            return at + 1 == end
                    || !Ascii.isWordByte(sql.getByte(at + 1))
                    || has("identity", sql, start, at + 1, end)
                    || has("session.identity", sql, start, at + 1, end)
                    || has("local.identity", sql, start, at + 1, end);
        }
        if (has("@@", sql, start, at, end)) {
            return false;
        }
        // After any other letter it is an e-mail address.
        return at == start
                || !Ascii.isWordByte(sql.getByte(at - 1))
                || has("select", sql, start, at - 6, end)
                || has("into", sql, start, at - 4, end);
    }

    private static boolean has(String text, ByteBuf sql, int start, int from, int end) {
        if (from < start || from + text.length() > end) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            int current = sql.getByte(from + i);
            if ((current >= 'A' && current <= 'Z' ? current | 0x20 : current) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
