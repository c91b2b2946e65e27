package io.bdrproxy.proxy.leg;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;

/** Has the socket read the rest of a large packet straight into the inbox, and anything else as usual. */
@SuppressWarnings("deprecation") // Netty's interface still names the older kind of handle.
record ReadsInPlace(RecvByteBufAllocator usual, Inbox inbox) implements RecvByteBufAllocator {
    @Override
    public Handle newHandle() {
        return new InPlace((ExtendedHandle) usual.newHandle(), inbox);
    }

    private static final class InPlace extends DelegatingHandle implements ExtendedHandle {
        private final Inbox inbox;

        InPlace(ExtendedHandle usual, Inbox inbox) {
            super(usual);
            this.inbox = inbox;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
            ByteBuf room = inbox.lendRoom();
            return room == null ? super.allocate(allocator) : room;
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier mayHaveMore) {
            return ((ExtendedHandle) delegate()).continueReading(mayHaveMore);
        }
    }
}
