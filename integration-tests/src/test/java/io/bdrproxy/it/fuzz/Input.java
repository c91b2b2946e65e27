package io.bdrproxy.it.fuzz;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A fuzzer's bytes: a few that choose settings, and then the data. Past the end there are zeros. */
public final class Input {
    private final byte[] bytes;
    private int position;

    Input(byte[] bytes) {
        this.bytes = bytes;
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    public int next() {
        return hasMore() ? bytes[position++] & 0xFF : 0;
    }

    /** The digit 0 picks the first, so that a seed can be read. */
    public <T> T pick(List<T> choices) {
        return choices.get(Math.floorMod(next() - '0', choices.size()));
    }

    /** Two bytes of length, the lower first, and that many bytes. */
    public byte[] sized() {
        return take(next() | next() << 8);
    }

    public byte[] rest() {
        return take(bytes.length);
    }

    /** For cuts and other choices that the same input always makes alike. */
    public Random random() {
        return new Random(Arrays.hashCode(bytes));
    }

    /** The data as a stream that gives a few bytes at a time. */
    public InputStream trickle(byte[] data) {
        Random random = random();
        return new ByteArrayInputStream(data) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(7)));
            }
        };
    }

    private byte[] take(int most) {
        int start = position;
        position = Math.min(bytes.length, position + most);
        return Arrays.copyOfRange(bytes, start, position);
    }
}
