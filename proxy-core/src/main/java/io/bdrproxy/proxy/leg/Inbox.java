package io.bdrproxy.proxy.leg;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** The bytes that one connection has brought and no phase has taken. A read is copied only to join it to another. */
public final class Inbox {
    /** The servers' own ceiling on {@code max_allowed_packet}, and room for frame headers and one more read. */
    private static final int MAX_BYTES = (1 << 30) + (1 << 20);

    private static final int FREE_BYTES = 1 << 20;

    /** Less room than this is not worth a read of its own. */
    private static final int LEAST_ROOM = 64 << 10;

    /** A packet is larger than the proxy will hold. */
    static final class FullException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        FullException(String message) {
            super(message);
        }
    }

    private final MemoryBudget budget;
    private final Spare spare;
    private ByteBuf bytes = Unpooled.EMPTY_BUFFER;
    private int charged;
    private boolean lends = true;
    private @Nullable ByteBuf lent;

    Inbox(MemoryBudget budget, Channel channel) {
        this.budget = budget;
        this.spare = new Spare(budget, channel);
    }

    /** The waiting bytes, to look at. They stay the inbox's. */
    public ByteBuf bytes() {
        return bytes;
    }

    public int size() {
        return bytes.readableBytes();
    }

    /** Removes bytes from the front. The caller owns them. */
    public ByteBuf take(int length) {
        if (length < size()) {
            return bytes.readRetainedSlice(length);
        }
        ByteBuf all = bytes;
        bytes = Unpooled.EMPTY_BUFFER;
        charge(0);
        return all;
    }

    /** Puts bytes back in front. It takes over the buffer. */
    public void prepend(ByteBuf front) {
        ByteBuf rest = take(size());
        bytes = front;
        add(rest);
    }

    public void clear() {
        take(size()).release();
    }

    /** The free end of the buffer, for the socket to fill and to {@link #add} at once; null if there is little. */
    @Nullable
    ByteBuf lendRoom() {
        if (!lends || size() == 0 || bytes.writableBytes() < LEAST_ROOM) {
            return null;
        }
        lent = bytes.slice(bytes.writerIndex(), bytes.writableBytes()).clear().retain();
        return lent;
    }

    /** From now on, what the socket reads is for a layer below. */
    void stopLending() {
        lends = false;
    }

    /** Takes over the buffer. */
    @SuppressWarnings("ReferenceEquality") // A buffer's own equality is that of its content.
    void add(ByteBuf read) {
        if (read == lent) {
            lent = null;
            bytes.writerIndex(bytes.writerIndex() + read.readableBytes());
            read.release();
            return;
        }
        if (size() == 0) {
            bytes.release();
            bytes = read;
            return;
        }
        try {
            if (bytes.writableBytes() < read.readableBytes() || bytes.isReadOnly()) {
                grow(read);
            }
            bytes.writeBytes(read);
        } finally {
            read.release();
        }
    }

    /** Slices of the old buffer may be on their way out, so it is replaced and never moved. */
    private void grow(ByteBuf read) {
        long needed = (long) size() + read.readableBytes();
        if (needed > MAX_BYTES) {
            throw new FullException("the packet is larger than 1 GB");
        }
        ByteBuf larger = spare.fits(needed) && charge(spare.capacity()) ? spare.reuse() : allocate(read, needed);
        larger.writeBytes(bytes);
        bytes.release();
        bytes = larger;
    }

    private ByteBuf allocate(ByteBuf read, long needed) {
        int capacity = (int) Math.min(MAX_BYTES, Math.max(needed, 2L * size()) + read.readableBytes());
        if (!charge(capacity)) {
            capacity = (int) Math.min(capacity, needed + needed / 8);
            if (!charge(capacity)) {
                throw new FullException("it has no memory left for packets of this size; try again, or give it more");
            }
        }
        ByteBuf fresh = read.alloc().ioBuffer(capacity);
        spare.keep(fresh);
        return fresh;
    }

    /** Returns whether the budget has room for a buffer of this capacity in place of the present one. */
    private boolean charge(int capacity) {
        int total = capacity > FREE_BYTES ? capacity : 0;
        if (total > charged && !budget.take(total - charged)) {
            return false;
        }
        if (total < charged) {
            budget.giveBack(charged - total);
        }
        charged = total;
        return true;
    }
}
