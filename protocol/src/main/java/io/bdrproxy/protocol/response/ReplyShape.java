package io.bdrproxy.protocol.response;

import io.bdrproxy.protocol.message.Command;
import io.netty.buffer.ByteBuf;

/** What the server sends back for a command. */
public enum ReplyShape {
    NONE,
    /** One packet. */
    SINGLE,
    /** OKs and result sets for as long as each announces another, and perhaps a request for a file. */
    RESULTS,
    /** Like {@link #RESULTS}, but the rows may stay on the server. */
    CURSOR,
    /** Packets up to an EOF. */
    ROWS,
    /** Like {@link #ROWS}, but there may be no end. */
    BINLOG,
    PREPARED,
    /** The command is not one that we know, so neither is its reply. */
    UNKNOWN;

    private static final int EXECUTE_FLAGS = 5;

    /** The shape for the command whose payload starts here. */
    public static ReplyShape of(ByteBuf bytes, int payload, int length) {
        return switch (length == 0 ? Command.SLEEP : bytes.getUnsignedByte(payload)) {
            case Command.QUERY, Command.STMT_BULK_EXECUTE, Command.PROCESS_INFO -> RESULTS;
            case Command.STMT_EXECUTE ->
                length > EXECUTE_FLAGS && (bytes.getByte(payload + EXECUTE_FLAGS) & 1) != 0 ? CURSOR : RESULTS;
            case Command.STMT_PREPARE -> PREPARED;
            case Command.STMT_FETCH, Command.FIELD_LIST -> ROWS;
            case Command.BINLOG_DUMP, Command.BINLOG_DUMP_GTID -> BINLOG;
            case Command.QUIT, Command.STMT_CLOSE, Command.STMT_SEND_LONG_DATA -> NONE;
            case Command.SLEEP,
                    Command.INIT_DB,
                    Command.REFRESH,
                    Command.SHUTDOWN,
                    Command.STATISTICS,
                    Command.PROCESS_KILL,
                    Command.DEBUG,
                    Command.PING,
                    Command.REGISTER_REPLICA,
                    Command.STMT_RESET,
                    Command.SET_OPTION,
                    Command.RESET_CONNECTION -> SINGLE;
            default -> UNKNOWN;
        };
    }
}
