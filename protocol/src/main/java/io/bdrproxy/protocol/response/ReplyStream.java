package io.bdrproxy.protocol.response;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Follows the replies to pipelined commands through reads that are cut anywhere, leaving the bytes where they are. */
public final class ReplyStream {
    private final ReplyTracker tracker;
    private final Queue<ReplyShape> expected = new ArrayDeque<>(2);

    /** The start of a frame that one read did not bring whole. */
    private @Nullable ByteBuf carried;

    private int skipping;
    private boolean continued;
    private boolean atReadOnly;
    private int fileSequence = -1;

    public ReplyStream(ReplyTracker tracker) {
        this.tracker = tracker;
    }

    public void expect(ReplyShape shape) {
        if (shape != ReplyShape.NONE) {
            if (expected.isEmpty()) {
                tracker.begin(shape, true);
            }
            expected.add(shape);
        }
    }

    /** Whether every reply has arrived to its last byte. */
    public boolean idle() {
        return expected.isEmpty() && !isInsidePacket();
    }

    /** Whether what has been followed so far ends in the middle of a packet. */
    public boolean isInsidePacket() {
        return skipping > 0 || continued || carrying();
    }

    public boolean streamingBinlog() {
        return expected.peek() == ReplyShape.BINLOG;
    }

    /** If the server has asked for a file since the last call, the number that its first frame must have; else -1. */
    public int takeFileRequest() {
        int first = fileSequence;
        fileSequence = -1;
        return first;
    }

    /** Whether the last {@link #follow} stopped at "read-only". The caller takes that packet, which ends its reply. */
    public boolean isAtReadOnly() {
        return atReadOnly;
    }

    /** The caller has taken that packet. */
    public void skipReadOnly() {
        atReadOnly = false;
        expected.remove();
    }

    /**
     * Returns how many of the bytes belong to replies and may be passed on. The rest must be offered again: what nobody asked for, or the start of a reply, which is only ever looked at in one piece.
     *
     * @param stopAtReadOnly whether to stop if the only open command's first reply is that the server is read-only
     */
    public int follow(ByteBuf bytes, boolean stopAtReadOnly) {
        int index = bytes.readerIndex();
        int end = bytes.writerIndex();
        while (index < end) {
            if (skipping > 0) {
                int skipped = Math.min(skipping, end - index);
                skipping -= skipped;
                index += skipped;
            } else if (!continued && !carrying() && mustStop(bytes, index, end, stopAtReadOnly)) {
                break;
            } else if (carrying() || !hasHead(bytes, index, end)) {
                carry(bytes.getByte(index++));
            } else {
                skipping = frame(bytes, index);
                index += Frames.HEADER;
                if (tracker.inRows() && !continued) {
                    index = skipRows(bytes, index, end);
                }
            }
        }
        return index - bytes.readerIndex();
    }

    private boolean mustStop(ByteBuf bytes, int frame, int end, boolean stopAtReadOnly) {
        if (expected.isEmpty() || tracker.hasStarted()) {
            return expected.isEmpty();
        }
        if (!hasHead(bytes, frame, end)) {
            return true;
        }
        int payload = frame + Frames.HEADER;
        atReadOnly = stopAtReadOnly
                && expected.size() == 1
                && Frames.length(bytes, frame) > 2
                && bytes.getUnsignedByte(payload) == ErrorPacket.MARKER
                && ErrorPacket.meansReadOnly(bytes.getUnsignedShortLE(payload + 1));
        return atReadOnly;
    }

    /** The inner loop of a large result: hops over whole rows, up to the first frame that needs a closer look. */
    private int skipRows(ByteBuf bytes, int payload, int end) {
        int index = payload + skipping;
        while (index <= end - Long.BYTES) {
            long head = bytes.getLongLE(index);
            int length = (int) head & Frames.FULL;
            if (length == Frames.FULL || (head >>> 32 & 0xFE) == 0xFE) {
                break;
            }
            index += Frames.HEADER + length;
        }
        skipping = Math.max(0, index - end);
        return index - skipping;
    }

    private void carry(byte next) {
        if (carried == null) {
            carried = Unpooled.wrappedBuffer(new byte[Frames.HEADER + ReplyTracker.HEAD])
                    .clear();
        }
        carried.writeByte(next);
        if (hasHead(carried, 0, carried.writerIndex())) {
            skipping = frame(carried, 0) - (carried.writerIndex() - Frames.HEADER);
            carried.clear();
        }
    }

    private boolean carrying() {
        return carried != null && carried.isReadable();
    }

    private static boolean hasHead(ByteBuf bytes, int frame, int end) {
        int available = end - frame - Frames.HEADER;
        return available >= ReplyTracker.HEAD || (available >= 0 && available >= Frames.length(bytes, frame));
    }

    private int frame(ByteBuf bytes, int frame) {
        int length = Frames.length(bytes, frame);
        if (!continued) {
            switch (tracker.packet(bytes, frame + Frames.HEADER, length)) {
                case MORE -> {}
                case FILE_REQUESTED -> fileSequence = (Frames.sequence(bytes, frame) + 1) & 0xFF;
                case END -> {
                    expected.remove();
                    if (!expected.isEmpty()) {
                        tracker.begin(expected.element(), true);
                    }
                }
            }
        }
        continued = length == Frames.FULL;
        return length;
    }
}
