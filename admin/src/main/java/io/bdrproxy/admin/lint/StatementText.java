package io.bdrproxy.admin.lint;

import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import java.util.Arrays;

/** The bytes of the statement being read. Those of a statement that only carries rows are not kept. */
final class StatementText {
    static final int MAX_MEGABYTES = 16;

    private static final int MAX_BYTES = MAX_MEGABYTES << 20;

    private byte[] bytes = new byte[4096];
    private int length;
    private boolean kept;
    private boolean overflowed;

    void start(boolean keep) {
        length = 0;
        kept = keep;
        overflowed = false;
    }

    boolean isKept() {
        return kept;
    }

    boolean hasOverflowed() {
        return overflowed;
    }

    int length() {
        return length;
    }

    void append(int value) {
        if (kept && value != Input.END && makeRoom(1)) {
            bytes[length++] = (byte) value;
        }
    }

    void append(byte[] source, int from, int to) {
        if (kept && makeRoom(to - from)) {
            System.arraycopy(source, from, bytes, length, to - from);
            length += to - from;
        }
    }

    /** Valid until the next statement starts. */
    Sql from(int start, Dialect dialect) {
        return new Sql(bytes, start, length, dialect);
    }

    private boolean makeRoom(int more) {
        overflowed |= length + more > MAX_BYTES;
        if (!overflowed && length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.min(MAX_BYTES, 2 * (length + more)));
        }
        return !overflowed;
    }
}
