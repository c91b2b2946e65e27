package io.bdrproxy.cluster.service;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A socket that tells another thread how long it has been blocked, and that can be cut with a reason. */
final class TimedSocket extends Socket {
    /** A write of this much that has not ended means that nothing moves, and not that there is much to send. */
    private static final int WRITE_BYTES = 64 << 10;

    private volatile boolean blocked;
    private volatile long blockedAt;
    private volatile @Nullable String cutBecause;

    /** How long the present read or write has lasted; zero if there is none. */
    Duration blockedFor() {
        return blocked ? Duration.ofNanos(System.nanoTime() - blockedAt) : Duration.ZERO;
    }

    void cut(String reason) {
        cutBecause = reason;
        try {
            close();
        } catch (IOException alreadyBroken) {
            // It is closed either way.
        }
    }

    private void block() {
        blockedAt = System.nanoTime();
        blocked = true;
    }

    private IOException explained(IOException failure) {
        String reason = cutBecause;
        return reason == null ? failure : new SocketException(reason);
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
            @Override
            public int read() throws IOException {
                var one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                block();
                try {
                    return in.read(bytes, offset, length);
                } catch (IOException failure) {
                    throw explained(failure);
                } finally {
                    blocked = false;
                }
            }
        };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    for (int sent = 0; sent < length; sent += WRITE_BYTES) {
                        block();
                        out.write(bytes, offset + sent, Math.min(WRITE_BYTES, length - sent));
                    }
                } catch (IOException failure) {
                    throw explained(failure);
                } finally {
                    blocked = false;
                }
            }
        };
    }
}
