package io.bdrproxy.replicator.write;

import io.bdrproxy.replicator.RawCommand;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Cursor;
import io.bdrproxy.replicator.value.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.server.ErrorPacket;

/**
 * One statement's bytes, and its reply. It reads the reply itself: the driver would decode values, and would close a
 * connection whose character set is no longer UTF-8, as it may not be while logged DDL runs.
 */
final class Request extends RawCommand {
    /** What is done with a reply, once all the replies of its round have been read. */
    interface Handler {
        void handle(Request answered) throws SQLException, Stop;
    }

    private static final int QUERY = 3;
    private static final int END = 0xFE;
    private static final int ERROR = 0xFF;
    private static final int LONGEST_PACKET = 0xFF_FFFF;

    private final boolean query;
    private final Handler handler;
    private final List<Row> rows = new ArrayList<>();
    private long room = Runtime.getRuntime().maxMemory() / 2;
    private long affected;
    private @Nullable SQLException failure;

    Request(byte[] sql, boolean query, Handler handler) {
        super(QUERY, sql);
        this.query = query;
        this.handler = handler;
    }

    /** Whether the reply may be long. */
    boolean isQuery() {
        return query;
    }

    boolean isHandledBy(Handler other) {
        return handler.equals(other);
    }

    void handle() throws SQLException, Stop {
        if (room < 0) {
            throw Pipe.heapTooSmall();
        }
        handler.handle(this);
    }

    /** The rows that the statement matched, unless it failed. */
    long affected() throws SQLException {
        if (failure != null) {
            throw failure;
        }
        return affected;
    }

    List<Row> rows() throws SQLException {
        affected();
        return rows;
    }

    @Override
    protected void readReply(Reader reader, Context context, ExceptionFactory exceptions) throws IOException {
        byte[] packet = reader.readPacket(false);
        if (packet[0] != 0 && (packet[0] & 0xFF) != ERROR) {
            packet = readRows(reader, new Cursor(packet).packed(), context);
        }
        var in = new Cursor(packet);
        int header = in.next();
        if (header == ERROR) {
            var error = new ErrorPacket(new ReadableByteBuf(packet), context);
            failure = exceptions.create(error.getMessage(), error.getSqlState(), error.getErrorCode() & 0xFFFF);
            return;
        }
        if (header == END && !context.isEofDeprecated()) {
            in.skip(2);
        } else {
            affected = in.packed();
            in.packed();
        }
        context.setServerStatus((int) in.littleEndian(2));
    }

    /** Returns the packet that ends them. */
    private byte[] readRows(Reader reader, int columns, Context context) throws IOException {
        for (int i = context.isEofDeprecated() ? 0 : -1; i < columns; i++) {
            reader.readReusablePacket(false);
        }
        while (true) {
            byte[] packet = reader.readPacket(false);
            int header = packet[0] & 0xFF;
            if (header == ERROR || (header == END && packet.length < LONGEST_PACKET)) {
                return packet;
            }
            room -= packet.length;
            if (room < 0) {
                rows.clear();
                continue;
            }
            var in = new Cursor(packet);
            byte[] @Nullable [] values = new byte[columns][];
            for (int i = 0; i < columns; i++) {
                int length = in.packed();
                values[i] = length < 0 ? null : in.take(length);
            }
            rows.add(new Row(values));
        }
    }
}
