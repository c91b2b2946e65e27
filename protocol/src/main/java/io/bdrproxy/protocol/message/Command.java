package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.Frames;
import io.netty.buffer.ByteBuf;

/** The first byte of each command that a client can send. */
public final class Command {
    /** No server takes this from a client: it answers "unknown command". */
    public static final int SLEEP = 0x00;

    public static final int QUIT = 0x01;
    public static final int INIT_DB = 0x02;
    public static final int QUERY = 0x03;
    public static final int FIELD_LIST = 0x04;
    public static final int REFRESH = 0x07;
    public static final int SHUTDOWN = 0x08;
    public static final int STATISTICS = 0x09;
    public static final int PROCESS_INFO = 0x0A;
    public static final int PROCESS_KILL = 0x0C;
    public static final int DEBUG = 0x0D;
    public static final int PING = 0x0E;
    public static final int CHANGE_USER = 0x11;
    public static final int BINLOG_DUMP = 0x12;
    public static final int REGISTER_REPLICA = 0x15;
    public static final int STMT_PREPARE = 0x16;
    public static final int STMT_EXECUTE = 0x17;
    public static final int STMT_SEND_LONG_DATA = 0x18;
    public static final int STMT_CLOSE = 0x19;
    public static final int STMT_RESET = 0x1A;
    public static final int SET_OPTION = 0x1B;
    public static final int STMT_FETCH = 0x1C;
    public static final int BINLOG_DUMP_GTID = 0x1E;
    public static final int RESET_CONNECTION = 0x1F;

    /** Not a command: a semi-synchronous replica sends it during a binlog stream. */
    public static final int REPLICA_ACKNOWLEDGEMENT = 0xEF;

    public static final int STMT_BULK_EXECUTE = 0xFA;

    /** In MariaDB, the statement id that means the one prepared last. */
    public static final int LAST_STATEMENT = -1;

    private Command() {}

    /** The command that starts with this frame. A server takes an empty one for {@link #SLEEP}. */
    public static int of(ByteBuf bytes, int frame) {
        return Frames.length(bytes, frame) == 0 ? SLEEP : bytes.getUnsignedByte(frame + Frames.HEADER);
    }

    public static boolean holdsSql(int command) {
        return command == QUERY || command == STMT_PREPARE;
    }

    public static boolean executes(int command) {
        return command == STMT_EXECUTE || command == STMT_BULK_EXECUTE;
    }

    /** Where the SQL starts in the query or prepare at {@code payload}, or -1 if that is past {@code end}. */
    public static int sqlStart(ByteBuf bytes, int payload, int end, Capabilities capabilities) {
        return bytes.getByte(payload) == QUERY
                ? QueryAttributes.sqlStart(bytes, payload, end, capabilities)
                : payload + 1;
    }

    public static byte[] setMultiStatements(boolean on) {
        return new byte[] {SET_OPTION, (byte) (on ? 0 : 1), 0};
    }
}
