package io.bdrproxy.proxy.screen;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.netty.buffer.ByteBuf;

/** What a statement's first word says of it, as far as a switchover cares. */
public enum Verb {
    /** It leaves the session as it was, unless it names a variable or calls a function. */
    READ("select", "commit", "show", "with", "do", "savepoint", "release", "explain", "describe", "desc"),
    WRITE("insert", "update", "delete", "replace"),
    BEGIN("begin", "start"),
    XA("xa"),
    ROLLBACK("rollback"),
    KILL("kill"),
    OTHER;

    private static final Verb[] ALL = values();

    @SuppressWarnings("ImmutableEnumChecker")
    private final String[] words;

    Verb(String... words) {
        this.words = words;
    }

    /** The verb of the command that starts with this frame, from as much of it as has arrived. */
    public static Verb ofCommand(ByteBuf bytes, int frame, Capabilities capabilities) {
        int start = sqlStart(bytes, frame, capabilities);
        if (start >= 0) {
            return of(bytes, start, end(bytes, frame));
        }
        return Command.of(bytes, frame) == Command.PROCESS_KILL ? KILL : OTHER;
    }

    /** Whether the command is a ROLLBACK, and not one to a savepoint. */
    public static boolean isWholeRollback(ByteBuf bytes, int frame, Capabilities capabilities) {
        if (ofCommand(bytes, frame, capabilities) != ROLLBACK) {
            return false;
        }
        int end = Screen.trimmedEnd(bytes, frame, end(bytes, frame));
        return Screen.wordEnd(bytes, Screen.skipBlanks(bytes, sqlStart(bytes, frame, capabilities), end, false), end)
                == end;
    }

    private static int sqlStart(ByteBuf bytes, int frame, Capabilities capabilities) {
        return Command.of(bytes, frame) == Command.QUERY
                ? Command.sqlStart(bytes, frame + Frames.HEADER, end(bytes, frame), capabilities)
                : -1;
    }

    private static int end(ByteBuf bytes, int frame) {
        return Math.min(bytes.writerIndex(), frame + Frames.HEADER + Frames.length(bytes, frame));
    }

    public static Verb of(ByteBuf sql, int from, int end) {
        int start = Screen.skipBlanks(sql, from, end, false);
        if (start >= 0) {
            int stop = Screen.wordEnd(sql, start, end);
            for (Verb verb : ALL) {
                if (Screen.isOneOf(verb.words, sql, start, stop)) {
                    return verb;
                }
            }
        }
        return OTHER;
    }
}
