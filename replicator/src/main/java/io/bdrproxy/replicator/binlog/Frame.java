package io.bdrproxy.replicator.binlog;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * What stands before each piece of a transaction on its tape.
 *
 * @param flags the event's own
 * @param number for rows, which table map; for a statement, its second; for a savepoint, where the one before it is
 * @param detail for rows, their kind; for a statement, the length of the time zone that comes first; for a savepoint,
 *     how many tables had rows
 * @param length of the piece
 */
record Frame(Type type, int flags, long number, int detail, int length) {
    static final int BYTES = 19;

    private static final List<Type> TYPES = List.of(Type.values());

    enum Type {
        ROWS,
        STATEMENT,
        UNKNOWN,
        SAVEPOINT,
        ROLLED_BACK;

        /** A frame's first byte. */
        byte code() {
            return (byte) TYPES.indexOf(this);
        }
    }

    static Frame read(Tape tape, long at) {
        ByteBuffer bytes = ByteBuffer.wrap(tape.read(at, BYTES));
        return new Frame(
                TYPES.get(bytes.get()),
                Short.toUnsignedInt(bytes.getShort()),
                bytes.getLong(),
                bytes.getInt(),
                bytes.getInt());
    }

    void write(Tape tape) {
        tape.extend(BYTES)
                .put(type.code())
                .putShort((short) flags)
                .putLong(number)
                .putInt(detail)
                .putInt(length);
    }

    /** The piece itself, given where this frame is. */
    byte[] piece(Tape tape, long at) {
        return tape.read(at + BYTES, length);
    }

    long next(long at) {
        return at + BYTES + length;
    }
}
