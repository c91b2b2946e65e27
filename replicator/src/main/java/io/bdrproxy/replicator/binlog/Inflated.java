package io.bdrproxy.replicator.binlog;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.InflaterInputStream;

/** The compressed part of one of MariaDB's events: the length of a length, that length, and zlib's format. */
final class Inflated extends InflaterInputStream {
    private final long length;

    Inflated(InputStream compressed) throws IOException {
        super(compressed);
        long value = 0;
        for (byte next : compressed.readNBytes(compressed.read() & 7)) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(next);
        }
        length = value;
    }

    long length() {
        return length;
    }

    /** Reading to the end also has zlib compare its checksum. */
    void requireEnd() throws IOException {
        if (read() >= 0 || inf.getBytesWritten() != length) {
            throw new IllegalArgumentException("its compressed part is not as long as it says");
        }
    }
}
