package io.bdrproxy.proxy.ledger;

import io.bdrproxy.protocol.frame.Frames;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Holds on to a write's own buffer until its reply has come, in case that is "read-only". */
final class Resend {
    private @Nullable ByteBuf bytes;
    private @Nullable PreparedStatement statement;
    private int start;
    private int end;

    void keep(ByteBuf read, int frame, @Nullable PreparedStatement executed) {
        bytes = read.retain();
        statement = executed;
        start = frame;
        end = Frames.packetEnd(read, frame);
    }

    /** A copy, with the client's own id for a prepared statement. */
    @Nullable
    ByteBuf take() {
        if (bytes == null) {
            return null;
        }
        ByteBuf frames = bytes.copy(start, end - start);
        if (statement != null) {
            frames.setIntLE(Frames.HEADER + 1, statement.clientId);
        }
        release();
        return frames;
    }

    void release() {
        if (bytes != null) {
            bytes.release();
            bytes = null;
        }
    }
}
