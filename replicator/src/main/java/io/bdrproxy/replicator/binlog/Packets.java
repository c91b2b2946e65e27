package io.bdrproxy.replicator.binlog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/** The reply to a dump command: one packet at a time, as a stream, since one can hold a gigabyte. */
final class Packets extends BulkInput {
    private static final int FULL_FRAME = 0xFFFFFF;
    private static final int ERROR = 0xFF;
    private static final int STATE_BYTES = 6;

    private final InputStream socket;
    private final byte[] buffer = new byte[64 << 10];
    private int position;
    private int limit;
    private int leftInFrame;
    private boolean continued;

    Packets(InputStream socket) {
        this.socket = socket;
    }

    /** Goes to the start of the next event, or throws what the server sent in its place. */
    void next() throws IOException, SQLException {
        if (read() >= 0) {
            throw new IOException("an event is shorter than its packet");
        }
        beginFrame();
        int marker = read();
        if (marker == ERROR) {
            ByteBuffer error = Bytes.wrap(readAllBytes());
            if (error.remaining() < Short.BYTES + STATE_BYTES) {
                throw new IOException("an error packet is cut short");
            }
            int code = Short.toUnsignedInt(error.getShort());
            String state = Bytes.text(error, STATE_BYTES).substring(1);
            throw new SQLException(Bytes.text(error, error.remaining()), state, code);
        }
        if (marker != 0) {
            throw new IOException("the server ended the stream");
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (leftInFrame == 0) {
            if (!continued) {
                return -1;
            }
            beginFrame();
        }
        fill();
        int count = Math.min(Math.min(length, leftInFrame), limit - position);
        System.arraycopy(buffer, position, into, offset, count);
        position += count;
        leftInFrame -= count;
        return count;
    }

    private void beginFrame() throws IOException {
        int header = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            fill();
            header |= (buffer[position++] & 0xFF) << shift;
        }
        leftInFrame = header & FULL_FRAME;
        continued = leftInFrame == FULL_FRAME;
    }

    private void fill() throws IOException {
        if (position == limit) {
            int count = socket.read(buffer, 0, buffer.length);
            if (count <= 0) {
                throw new IOException("the server closed the connection");
            }
            position = 0;
            limit = count;
        }
    }
}
