package io.bdrproxy.replicator.binlog;

import com.github.shyiko.mysql.binlog.event.EventType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32;

/** One event after another: the header's fields, and the rest as a stream that ends before the checksum. */
final class EventInput extends BulkInput {
    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final int CRC32_ALGORITHM = 1;

    private final InputStream source;
    private final byte[] headerBytes = new byte[HEADER];
    private final ByteBuffer header = Bytes.wrap(headerBytes);
    private final byte[] spareBytes = new byte[8 << 10];
    private final ByteBuffer spare = Bytes.wrap(spareBytes);
    private final CRC32 checksum = new CRC32();
    private boolean checksummed;
    private boolean finished = true;
    private long left;

    EventInput(InputStream source, boolean checksummed) {
        this.source = source;
        this.checksummed = checksummed;
    }

    /** Reads a header; false if the source has ended. */
    boolean next() throws IOException {
        if (source.read(headerBytes, 0, 1) < 0) {
            return false;
        }
        Bytes.fill(source, headerBytes, 1, HEADER - 1);
        checksum.reset();
        checksum.update(headerBytes);
        boolean format = type() == EventType.FORMAT_DESCRIPTION;
        left = Integer.toUnsignedLong(header.getInt(9)) - HEADER - (checksummed || format ? CHECKSUM : 0);
        finished = false;
        if (left < (format ? 1 : 0)) {
            throw new EOFException("an event is shorter than its header");
        }
        if (format) {
            // It says whether its file has checksums, and has room for one either way.
            skipNBytes(left - 1);
            checksummed = read() == CRC32_ALGORITHM;
            if (!checksummed) {
                source.skipNBytes(CHECKSUM);
            }
        }
        return true;
    }

    long seconds() {
        return Integer.toUnsignedLong(header.getInt(0));
    }

    int code() {
        return Byte.toUnsignedInt(header.get(4));
    }

    EventType type() {
        return Objects.requireNonNullElse(EventType.byEventNumber(code()), EventType.UNKNOWN);
    }

    long serverId() {
        return Integer.toUnsignedLong(header.getInt(5));
    }

    /** The lower half of the place in the file where it ends, or 0 if that is not given. */
    int end() {
        return header.getInt(13);
    }

    int flags() {
        return Short.toUnsignedInt(header.getShort(17));
    }

    long left() {
        return left;
    }

    /** A number of up to eight bytes. */
    long unsigned(int length) throws IOException {
        Bytes.fill(this, spareBytes, 0, length);
        return Bytes.unsigned(spare.clear(), length);
    }

    /** A number whose first byte tells its length. */
    long packed() throws IOException {
        int first = (int) unsigned(1);
        return switch (first) {
            case 0xFC -> unsigned(2);
            case 0xFD -> unsigned(3);
            case 0xFE -> unsigned(8);
            default -> first;
        };
    }

    /** All that is left, verified. */
    byte[] rest() throws IOException {
        // This takes memory only as bytes arrive, so a damaged length does no harm.
        byte[] rest = readNBytes((int) Math.min(left, Integer.MAX_VALUE));
        finish();
        return rest;
    }

    /** Passes over what is left, and verifies the checksum. */
    void finish() throws IOException {
        if (finished) {
            return;
        }
        while (left > 0) {
            Bytes.fill(this, spareBytes, 0, (int) Math.min(left, spare.capacity()));
        }
        if (checksummed) {
            Bytes.fill(source, spareBytes, 0, CHECKSUM);
            if (spare.clear().getInt() != (int) checksum.getValue()) {
                throw new IOException("an event fails its checksum: the file or the network has damaged it");
            }
        }
        finished = true;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (left == 0) {
            return -1;
        }
        int count = source.read(into, offset, (int) Math.min(length, left));
        if (count < 0) {
            throw new EOFException("an event is cut short");
        }
        checksum.update(into, offset, count);
        left -= count;
        return count;
    }
}
