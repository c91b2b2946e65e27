package io.bdrproxy.proxy.leg;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class InboxTest {
    private static final int READ = 64 << 10;
    private static final int PACKET = 16 * READ;

    private final EmbeddedChannel channel = new EmbeddedChannel();

    private static byte[] filled(int length, int value) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }

    private static ByteBuf assemble(Inbox inbox, int value) {
        while (inbox.size() < PACKET) {
            inbox.add(Unpooled.wrappedBuffer(filled(READ, value)));
        }
        return inbox.take(PACKET);
    }

    private void letASecondPass() {
        channel.advanceTimeBy(1, TimeUnit.SECONDS);
        channel.runScheduledPendingTasks();
    }

    @Test
    void aLargeBufferIsUsedAgainOnlyOnceItsPacketHasLeftAndIsNotKeptForLong() {
        channel.freezeTime();
        var inbox = new Inbox(new MemoryBudget(1L << 30), channel);
        ByteBuf first = assemble(inbox, 1);
        first.release();
        ByteBuf second = assemble(inbox, 2);
        assertThat(second).isSameAs(first);

        ByteBuf third = assemble(inbox, 3);
        assertThat(ByteBufUtil.getBytes(second)).isEqualTo(filled(PACKET, 2));
        assertThat(ByteBufUtil.getBytes(third)).isEqualTo(filled(PACKET, 3));
        assertThat(second.release()).isTrue();
        assertThat(third.release()).isFalse();
        letASecondPass();
        assertThat(third.refCnt()).isZero();
    }

    @Test
    void aLargeBufferIsKeptWhileLargePacketsKeepComing() {
        channel.freezeTime();
        var inbox = new Inbox(new MemoryBudget(1L << 30), channel);
        ByteBuf first = assemble(inbox, 0);
        for (int second = 0; second < 3; second++) {
            first.release();
            assertThat(assemble(inbox, second)).isSameAs(first);
            letASecondPass();
        }
        first.release();
        letASecondPass();
        assertThat(first.refCnt()).isZero();
    }

    @Test
    void theRestOfALargePacketIsReadInPlaceUnlessALayerMustSeeItFirst() {
        var inbox = new Inbox(new MemoryBudget(1L << 30), channel);
        inbox.add(Unpooled.wrappedBuffer(filled(READ, 1)));
        inbox.add(Unpooled.wrappedBuffer(filled(READ, 1)));
        // A read that brings nothing.
        requireNonNull(inbox.lendRoom()).release();
        inbox.add(requireNonNull(inbox.lendRoom()).writeBytes(new byte[] {2, 3}));
        inbox.take(2 * READ).release();
        assertThat(ByteBufUtil.getBytes(inbox.bytes())).containsExactly(2, 3);
        assertThat(inbox.bytes().refCnt()).isOne();
        inbox.clear();

        inbox.stopLending();
        inbox.add(Unpooled.wrappedBuffer(filled(READ, 1)));
        inbox.add(Unpooled.wrappedBuffer(filled(READ, 1)));
        assertThat(inbox.lendRoom()).isNull();
        inbox.clear();
    }

    @Test
    void spareBuffersHaveALimitForAllSessionsTogether() {
        channel.freezeTime();
        var budget = new MemoryBudget(32L * PACKET);
        for (int round = 0; round < 2; round++) {
            int kept = 0;
            for (int session = 0; session < 10; session++) {
                ByteBuf packet = assemble(new Inbox(budget, channel), session);
                int capacity = packet.capacity();
                kept += packet.release() ? 0 : capacity;
            }
            assertThat(kept).isBetween(PACKET, 4 * PACKET);
            letASecondPass();
        }
    }
}
