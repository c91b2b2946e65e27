package io.bdrproxy.proxy.screen;

import io.bdrproxy.policy.lex.Ascii;
import io.netty.buffer.ByteBuf;
import java.util.stream.Stream;

/**
 * Tells, without allocating, that SQL surely needs no judging. It knows nothing of quotes, so its answer holds in every
 * {@code sql_mode} and character set: each semicolon, quoted or not, is taken for the end of a statement.
 */
public final class Screen {
    /** What follows the semicolons of a text. */
    public enum Finding {
        /** Nothing but white space, or there are none. */
        ONE_STATEMENT,
        HARMLESS,
        GUARDED
    }

    /** The user variable that asks for coordinated DDL. */
    public static final String COORDINATE = "bdr_coordinate";

    private static final String[] GUARDED = {
        "use",
        "call",
        "drop",
        "alter",
        "admin",
        "create",
        "rename",
        "import",
        "prepare",
        "execute",
        "truncate",
        "optimize",
        "deallocate"
    };
    /** The variables whose SET matters to the guard. */
    private static final String[] WATCHED = {COORDINATE, "sql_log_bin", "binlog_format"};

    private static final String[] BLOCKS = {"if", "for", "case", "loop", "while", "repeat", "declare"};

    /** For each first letter, a bit for each second letter with which a word that matters here goes on. */
    private static final int[] OPENINGS = openings(GUARDED, BLOCKS, HistoryWrites.VERBS, new String[] {"set", "begin"});

    private static final int LONGEST_WORD = 11;
    private static final int UNSURE = -1;
    private static final int LETTERS = 26;

    private Screen() {}

    /** Whether the first statement may need judging. {@code cut} says that the text goes on past {@code end}. */
    public static boolean startsGuarded(ByteBuf sql, int start, int end, boolean cut, boolean mariaDb) {
        return guardedAt(sql, start, end, cut, mariaDb, false);
    }

    public static Finding afterSemicolons(ByteBuf sql, int start, int end, boolean cut, boolean mariaDb) {
        Finding finding = cut ? Finding.HARMLESS : Finding.ONE_STATEMENT;
        int last = cut ? end : trimmedEnd(sql, start, end);
        for (int at = semicolon(sql, start, last); at >= 0; at = semicolon(sql, at + 1, last)) {
            if (!isProse(sql, at + 1, end) && guardedAt(sql, at + 1, end, cut, mariaDb, true)) {
                return Finding.GUARDED;
            }
            finding = Finding.HARMLESS;
        }
        return finding;
    }

    /** Where the text ends once the white space and semicolons that the server strips are gone. */
    public static int trimmedEnd(ByteBuf sql, int start, int end) {
        int last = end;
        while (last > start && (sql.getByte(last - 1) == ';' || Ascii.isSpace(sql.getByte(last - 1)))) {
            last--;
        }
        return last;
    }

    public static int semicolon(ByteBuf sql, int from, int to) {
        return from < to ? sql.indexOf(from, to, (byte) ';') : -1;
    }

    /** The quick answer for most semicolons in data: two letters follow, with which no guarded statement opens. */
    private static boolean isProse(ByteBuf sql, int from, int end) {
        if (end - from < Integer.BYTES) {
            return false;
        }
        int next = sql.getIntLE(from);
        int letters = (next & 0xFF) == ' ' ? next >>> Byte.SIZE : next;
        int first = letter(letters);
        int second = letter(letters >>> Byte.SIZE);
        return first < LETTERS && second < LETTERS && (OPENINGS[first] >>> second & 1) == 0;
    }

    /** The place in the alphabet of the lowest byte, or more than any letter's. */
    private static int letter(int bytes) {
        return ((bytes | 0x20) - 'a') & 0xFF;
    }

    private static int[] openings(String[]... lists) {
        int[] openings = new int[LETTERS];
        Stream.of(lists)
                .flatMap(Stream::of)
                .forEach(word -> openings[letter(word.charAt(0))] |= 1 << letter(word.charAt(1)));
        return openings;
    }

    private static boolean guardedAt(ByteBuf sql, int from, int end, boolean cut, boolean mariaDb, boolean inner) {
        int start = skipBlanks(sql, from, end, inner);
        if (start == UNSURE) {
            return true;
        }
        int stop = wordEnd(sql, start, end);
        if (cut && stop >= end - 3) {
            return true;
        }
        if (isOneOf(GUARDED, sql, start, stop)) {
            return true;
        }
        if (isOneOf(HistoryWrites.VERBS, sql, start, stop)) {
            return HistoryWrites.mayFollow(sql, stop, end, cut, inner);
        }
        if (is("set", sql, start, stop) && namesWatched(sql, stop, end)) {
            return true;
        }
        if (!mariaDb || start == end) {
            return false;
        }
        if (is("set", sql, start, stop)) {
            int statement = afterSetStatement(sql, stop, end, cut, inner);
            // One SET STATEMENT within another is left to the careful path.
            return statement == UNSURE || (statement > 0 && wrapsGuarded(sql, statement, end, cut, inner));
        }
        if (is("begin", sql, start, stop)) {
            int next = stop;
            while (next < end && Ascii.isSpace(sql.getByte(next))) {
                next++;
            }
            return next == end ? cut : sql.getByte(next) != ';';
        }
        return isOneOf(BLOCKS, sql, start, stop)
                || (start + 1 < end && sql.getByte(start) == '<' && sql.getByte(start + 1) == '<');
    }

    /** It stops at a semicolon, which keeps the scan linear. Only a privileged account could gain by hiding behind one. */
    private static boolean namesWatched(ByteBuf sql, int from, int end) {
        for (int at = Search.first(sql, from, end, ';', '_', '_');
                at >= 0 && sql.getByte(at) == '_';
                at = Search.first(sql, at + 1, end, ';', '_', '_')) {
            for (String name : WATCHED) {
                int start = at - name.indexOf('_');
                if (start >= from && start + name.length() <= end && is(name, sql, start, start + name.length())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean wrapsGuarded(ByteBuf sql, int from, int end, boolean cut, boolean inner) {
        int start = skipBlanks(sql, from, end, inner);
        return start == UNSURE
                || is("set", sql, start, wordEnd(sql, start, end))
                || guardedAt(sql, start, end, cut, true, inner);
    }

    /**
     * Where the statement after a plain {@code STATEMENT a=1 FOR} starts, or 0 if this is another SET. MariaDB's JDBC
     * driver puts one before each query that has a timeout.
     */
    private static int afterSetStatement(ByteBuf sql, int from, int end, boolean cut, boolean inner) {
        int index = skipBlanks(sql, from, end, inner);
        int stop = index == UNSURE ? end : wordEnd(sql, index, end);
        if (index == UNSURE || (cut && stop >= end - 3)) {
            return UNSURE;
        }
        if (!is("statement", sql, index, stop)) {
            return 0;
        }
        for (index = stop; index < end; index++) {
            int current = sql.getByte(index);
            if (current == ' ' && is("for", sql, index + 1, wordEnd(sql, index + 1, end))) {
                return index + 4;
            }
            boolean plain = Ascii.isWordByte(current) || current == ' ' || current == '=' || current == ',';
            boolean fraction = current == '.' && index + 1 < end && Character.isDigit(sql.getByte(index + 1));
            // The server also finds FOR where it touches a number.
            if ((!plain && !fraction) || ((current | 0x20) == 'f' && is("for", sql, index, wordEnd(sql, index, end)))) {
                return UNSURE;
            }
        }
        return UNSURE;
    }

    /**
     * Skips all that any character set takes for white space, and comments that no server runs.
     *
     * @param inner whether to give up at a semicolon in a comment, which keeps the scan of a whole text linear
     */
    static int skipBlanks(ByteBuf sql, int from, int end, boolean inner) {
        int index = from;
        while (index < end && index != UNSURE) {
            int current = sql.getByte(index);
            int next = index + 1 < end ? sql.getByte(index + 1) : 0;
            if (current <= ' ' || current == 0x7F) {
                index++;
            } else if (current == '#' || (current == '-' && next == '-')) {
                index = skipComment(sql, index + 1, end, inner, false);
            } else if (current == '/' && next == '*') {
                index = runs(sql, index + 2, end) ? UNSURE : skipComment(sql, index + 2, end, inner, true);
            } else {
                break;
            }
        }
        return index;
    }

    private static boolean runs(ByteBuf sql, int content, int end) {
        int mark = content < end && sql.getByte(content) == 'M' ? content + 1 : content;
        return mark < end && sql.getByte(mark) == '!';
    }

    private static int skipComment(ByteBuf sql, int from, int end, boolean inner, boolean block) {
        for (int index = from; index < end; index++) {
            int current = sql.getByte(index);
            if (block ? current == '/' && index > from && sql.getByte(index - 1) == '*' : current == '\n') {
                return index + 1;
            }
            if (inner && current == ';') {
                return UNSURE;
            }
        }
        return end;
    }

    static int wordEnd(ByteBuf sql, int start, int end) {
        int limit = Math.min(end, start + LONGEST_WORD);
        int stop = start;
        while (stop < limit && Ascii.isWordByte(sql.getByte(stop))) {
            stop++;
        }
        return stop;
    }

    static boolean isOneOf(String[] words, ByteBuf sql, int start, int stop) {
        for (String word : words) {
            if (is(word, sql, start, stop)) {
                return true;
            }
        }
        return false;
    }

    private static boolean is(String word, ByteBuf sql, int start, int stop) {
        if (word.length() != stop - start) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if ((sql.getByte(start + i) | 0x20) != (word.charAt(i) | 0x20)) {
                return false;
            }
        }
        return true;
    }
}
