package io.bdrproxy.proxy.screen;

import io.bdrproxy.policy.lex.Ascii;
import io.bdrproxy.policy.role.MigrationHistory;
import io.netty.buffer.ByteBuf;

/** Tells from its first few words that a write may be to one of the {@link MigrationHistory} tables. */
final class HistoryWrites {
    static final String[] VERBS = {"insert", "update", "delete", "replace"};

    private static final String[] TABLES = MigrationHistory.TABLES.toArray(String[]::new);

    /** Room for every modifier, INTO, a schema and the table, and the marks of a version comment around some. */
    private static final int MOST_TOKENS = 16;

    private static final int LONGEST_NAME = 256;

    private HistoryWrites() {}

    /**
     * Reads up to the first bracket, string or operator. The parameters are those of {@link Screen#skipBlanks}.
     *
     * @param from just after the verb
     */
    static boolean mayFollow(ByteBuf sql, int from, int end, boolean cut, boolean inner) {
        int index = from;
        for (int token = 0; token < MOST_TOKENS; token++) {
            int start = Screen.skipBlanks(sql, index, end, inner);
            if (start == end) {
                return cut;
            }
            if (start < 0) {
                // A comment that runs: its words count, and its marks are passed over one by one.
                index = sql.indexOf(index, Math.min(end, index + LONGEST_NAME), (byte) '!') + 1;
                if (index == 0) {
                    return true;
                }
                continue;
            }
            int first = sql.getByte(start);
            boolean quoted = first == '`' || first == '"';
            int name = quoted ? start + 1 : start;
            int stop = nameEnd(sql, name, Math.min(end, name + LONGEST_NAME), quoted ? first : 0);
            if (Screen.isOneOf(TABLES, sql, name, stop)) {
                return true;
            }
            if (stop == start && first != '.' && first != '*' && first != '/') {
                return false;
            }
            index = Math.min(end, quoted || stop == start ? stop + 1 : stop);
        }
        return false;
    }

    private static int nameEnd(ByteBuf sql, int start, int limit, int quote) {
        int stop = start;
        while (stop < limit) {
            int current = sql.getByte(stop);
            if (quote == 0 ? current >= 0 && !Ascii.isWordByte(current) : current == quote) {
                break;
            }
            stop++;
        }
        return stop;
    }
}
