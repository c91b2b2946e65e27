package io.bdrproxy.replicator.binlog;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.ScratchFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes that are written at the end and read anywhere: on the heap while they fit, then in a file without a name. */
final class Tape implements AutoCloseable {
    /** The JDK keeps a native buffer as large as the largest read or write, for each thread. */
    private static final int STRIDE = 64 << 10;

    private final Path scratch;
    private byte[] tail;
    private int tailLength;
    private @Nullable FileChannel file;
    private long fileLength;

    /** Borrows the buffer until it is sealed or closed. Any failure of the file is an UncheckedIOException. */
    Tape(Path scratch, byte[] buffer) {
        this.scratch = scratch;
        this.tail = buffer;
    }

    long length() {
        return fileLength + tailLength;
    }

    boolean spilled() {
        return file != null;
    }

    /** Room for a few bytes at the end, to be filled at once. */
    ByteBuffer extend(int length) {
        if (tail.length - tailLength < length) {
            spill();
        }
        tailLength += length;
        return ByteBuffer.wrap(tail, tailLength - length, length);
    }

    void append(InputStream from, long length) throws IOException {
        for (long left = length; left > 0; ) {
            if (tailLength == tail.length) {
                spill();
            }
            int count = (int) Math.min(left, tail.length - tailLength);
            Bytes.fill(from, tail, tailLength, count);
            tailLength += count;
            left -= count;
        }
    }

    void truncate(long length) {
        tailLength = (int) Math.max(0, length - fileLength);
        fileLength = Math.min(fileLength, length);
    }

    void overwrite(long at, byte value) {
        if (at >= fileLength) {
            tail[(int) (at - fileLength)] = value;
        } else {
            write(ByteBuffer.wrap(new byte[] {value}), at);
        }
    }

    /** Ends the writing, and gives the buffer back. */
    void seal() {
        if (spilled()) {
            spill();
        }
        tail = Arrays.copyOf(tail, tailLength);
    }

    /** A copy. Once the tape is sealed, any threads may read at once. */
    byte[] read(long at, int length) {
        var bytes = new byte[length];
        int fromFile = Math.clamp(fileLength - at, 0, length);
        try {
            for (int done = 0; done < fromFile; ) {
                int count = requireNonNull(file)
                        .read(ByteBuffer.wrap(bytes, done, Math.min(STRIDE, fromFile - done)), at + done);
                if (count < 0) {
                    throw new IOException("a scratch file is cut short");
                }
                done += count;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        if (fromFile < length) {
            System.arraycopy(tail, (int) (at + fromFile - fileLength), bytes, fromFile, length - fromFile);
        }
        return bytes;
    }

    private void spill() {
        for (int done = 0; done < tailLength; done += STRIDE) {
            write(ByteBuffer.wrap(tail, done, Math.min(STRIDE, tailLength - done)), fileLength + done);
        }
        fileLength += tailLength;
        tailLength = 0;
    }

    private void write(ByteBuffer bytes, long at) {
        try {
            if (file == null) {
                file = ScratchFile.open(scratch);
            }
            for (long next = at; bytes.hasRemaining(); ) {
                next += file.write(bytes, next);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException nothingToLose) {
            // The file is gone either way.
        }
    }
}
