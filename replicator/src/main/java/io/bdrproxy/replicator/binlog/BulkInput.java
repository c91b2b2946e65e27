package io.bdrproxy.replicator.binlog;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is written in terms of its bulk read. */
abstract class BulkInput extends InputStream {
    private final byte[] one = new byte[1];

    @Override
    public final int read() throws IOException {
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public abstract int read(byte[] into, int offset, int length) throws IOException;
}
