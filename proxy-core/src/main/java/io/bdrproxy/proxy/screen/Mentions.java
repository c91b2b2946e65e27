package io.bdrproxy.proxy.screen;

import io.bdrproxy.policy.lex.Ascii;
import io.netty.buffer.ByteBuf;

/** Rules out that SQL names a user variable, or a function that keeps or reads a session's state. */
public final class Mentions {
    private static final int LOWER_CASE = 0x20202020;

    /** The letters around the underscore of GET_LOCK, LAST_INSERT_ID, FOUND_ROWS and ROW_COUNT. */
    private static final int[] AROUND_UNDERSCORE = {pack("t_lo"), pack("t_in"), pack("d_ro"), pack("w_co")};

    private static final int IDENTITY = pack("iden");
    private static final int[] BEFORE_VARIABLE = {pack("lect"), pack("into")};

    private Mentions() {}

    /** May say yes in error, as for a string that holds such a word. */
    public static boolean ofSessionState(ByteBuf sql, int start, int end) {
        for (int at = find(sql, start + 1, end - 2, '_'); at >= 0; at = find(sql, at + 1, end - 2, '_')) {
            if (isOneOf(AROUND_UNDERSCORE, sql, at - 1)) {
                return true;
            }
        }
        for (int at = find(sql, start + 1, end - 1, '@'); at >= 0; at = find(sql, at + 2, end - 1, '@')) {
            if (sql.getByte(at + 1) == '@') {
                if (at + 6 <= end && (sql.getInt(at + 2) | LOWER_CASE) == IDENTITY) {
                    return true;
                }
            } else if (!Ascii.isWordByte(sql.getByte(at - 1))
                    || (at - 4 >= start && isOneOf(BEFORE_VARIABLE, sql, at - 4))) {
                // After any other letter it is an e-mail address.
                return true;
            }
        }
        return false;
    }

    private static int find(ByteBuf sql, int from, int to, char wanted) {
        return from < to ? sql.indexOf(from, to, (byte) wanted) : -1;
    }

    private static boolean isOneOf(int[] patterns, ByteBuf sql, int index) {
        int found = sql.getInt(index) | LOWER_CASE;
        for (int pattern : patterns) {
            if (found == pattern) {
                return true;
            }
        }
        return false;
    }

    private static int pack(String letters) {
        return letters.chars().reduce(0, (packed, letter) -> packed << 8 | letter) | LOWER_CASE;
    }
}
