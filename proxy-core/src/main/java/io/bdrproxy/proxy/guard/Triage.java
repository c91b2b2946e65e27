package io.bdrproxy.proxy.guard;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.bdrproxy.proxy.relay.Gate.Passage;
import io.bdrproxy.proxy.screen.Screen;
import io.bdrproxy.proxy.screen.Screen.Finding;
import io.netty.buffer.ByteBuf;

/** Picks out, on the event loop, the commands that need the careful path. */
final class Triage {
    /** A query whose first word is not within this many bytes takes the careful path. */
    private static final int HEAD_BYTES = 16 << 10;

    private Triage() {}

    static Passage inspect(GuardState state, ByteBuf bytes, int frame) {
        int payload = frame + Frames.HEADER;
        return switch (Command.of(bytes, frame)) {
            case Command.QUERY ->
                state.multiStatements.surelyOff() ? firstWord(state, bytes, frame) : wholeQuery(state, bytes, frame);
            case Command.STMT_PREPARE -> firstWord(state, bytes, frame);
            case Command.STMT_EXECUTE, Command.STMT_BULK_EXECUTE -> {
                int id = bytes.getIntLE(payload + 1);
                yield divertIf(
                        !state.binary.isEmpty() && (id == Command.LAST_STATEMENT || state.binary.containsKey(id)));
            }
            case Command.STMT_CLOSE -> {
                state.binary.remove(bytes.getIntLE(payload + 1));
                yield Passage.PASS;
            }
            case Command.STMT_SEND_LONG_DATA -> {
                state.longDataSent(bytes.getIntLE(payload + 1));
                yield Passage.PASS;
            }
            case Command.SET_OPTION -> {
                state.multiStatements.optionSent(bytes.getUnsignedShortLE(payload + 1));
                yield Passage.PASS;
            }
            case Command.RESET_CONNECTION -> divertIf(state.needsResetting());
            case Command.CHANGE_USER, Command.INIT_DB -> Passage.DIVERT;
            default -> Passage.PASS;
        };
    }

    /** Only one statement can run, so the rest of a large packet may stream through unseen. */
    private static Passage firstWord(GuardState state, ByteBuf bytes, int frame) {
        int payload = frame + Frames.HEADER;
        int length = Frames.length(bytes, frame);
        int end = payload + Math.min(length, HEAD_BYTES);
        if (end > bytes.writerIndex()) {
            return Passage.UNDECIDED;
        }
        int sql = Command.sqlStart(bytes, payload, end, state.capabilities);
        return divertIf(sql < 0 || Screen.startsGuarded(bytes, sql, end, length > HEAD_BYTES, state.server.mariaDb()));
    }

    private static Passage wholeQuery(GuardState state, ByteBuf bytes, int frame) {
        int packetEnd = Frames.packetEnd(bytes, frame);
        if (packetEnd < 0) {
            return Passage.UNDECIDED;
        }
        boolean mariaDb = state.server.mariaDb();
        int end = frame + Frames.HEADER + Frames.length(bytes, frame);
        int start = QueryAttributes.sqlStart(bytes, frame + Frames.HEADER, end, state.capabilities);
        if (start < 0 || Screen.startsGuarded(bytes, start, end, end < packetEnd, mariaDb)) {
            return Passage.DIVERT;
        }
        while (true) {
            Finding finding = Screen.afterSemicolons(bytes, start, end, end < packetEnd, mariaDb);
            if (finding == Finding.GUARDED
                    || (finding == Finding.HARMLESS
                            && (state.multiStatements.needsRestoring() || state.multiStatements.needsSwitchingOff()))) {
                return Passage.DIVERT;
            }
            if (end == packetEnd) {
                return Passage.PASS;
            }
            start = end + Frames.HEADER;
            end = start + Frames.length(bytes, end);
        }
    }

    /** Where the SQL starts in a whole COM_QUERY. */
    static int sqlStart(GuardState state, ByteBuf payload) {
        int start = QueryAttributes.sqlStart(payload, 0, payload.writerIndex(), state.capabilities);
        if (start < 0) {
            throw new MalformedPacketException("a query's attributes reach past its end");
        }
        return start;
    }

    private static Passage divertIf(boolean careful) {
        return careful ? Passage.DIVERT : Passage.PASS;
    }
}
