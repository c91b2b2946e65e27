package io.bdrproxy.proxy.leg;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The buffer in which a connection's last large packet was put together, kept for as long as more follow. No pool has
 * buffers that large, and fresh memory costs more than relaying its contents does.
 */
final class Spare {
    private static final int SMALLEST = 256 << 10;
    private static final Duration LIFE = Duration.ofSeconds(1);

    private final MemoryBudget budget;
    private final Channel channel;
    private ByteBuf kept = Unpooled.EMPTY_BUFFER;
    private boolean expiring;
    private boolean reused;

    Spare(MemoryBudget budget, Channel channel) {
        this.budget = budget;
        this.channel = channel;
    }

    /** Whether the buffer has that much room, and nobody still reads it. */
    boolean fits(long needed) {
        return kept.capacity() >= needed && kept.refCnt() == 1;
    }

    int capacity() {
        return kept.capacity();
    }

    /** The buffer, empty and with a reference for the caller. */
    ByteBuf reuse() {
        reused = true;
        return kept.retain().clear();
    }

    /** Takes a reference of its own to a new buffer, in place of the last. */
    void keep(ByteBuf buffer) {
        if (buffer.capacity() < SMALLEST) {
            return;
        }
        drop();
        if (budget.takeSpare(buffer.capacity())) {
            kept = buffer.retain();
            if (!expiring) {
                expireLater();
            }
        }
    }

    private void expireLater() {
        expiring = true;
        var unused = channel.eventLoop().schedule(this::expire, LIFE.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void expire() {
        expiring = false;
        if (reused) {
            reused = false;
            expireLater();
        } else {
            drop();
        }
    }

    private void drop() {
        budget.giveBackSpare(kept.capacity());
        kept.release();
        kept = Unpooled.EMPTY_BUFFER;
        reused = false;
    }
}
