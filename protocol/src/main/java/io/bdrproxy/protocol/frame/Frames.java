package io.bdrproxy.protocol.frame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/** A frame is a three-byte length, a sequence number and a payload. A full frame means that the packet goes on. */
public final class Frames {
    public static final int HEADER = 4;
    public static final int FULL = 0xFFFFFF;

    private Frames() {}

    public static int length(ByteBuf bytes, int frame) {
        return bytes.getIntLE(frame) & FULL;
    }

    public static int sequence(ByteBuf bytes, int frame) {
        return bytes.getUnsignedByte(frame + 3);
    }

    public static void setSequence(ByteBuf bytes, int frame, int sequence) {
        bytes.setByte(frame + 3, sequence);
    }

    /** How many frames a payload of this size takes. */
    public static int count(int payloadLength) {
        return payloadLength / FULL + 1;
    }

    /** Where the packet that starts at this frame ends, or -1 if part of it has not arrived. */
    public static int packetEnd(ByteBuf bytes, int frame) {
        int index = frame;
        while (bytes.writerIndex() - index >= HEADER) {
            int length = length(bytes, index);
            index += HEADER + length;
            if (length < FULL) {
                return index <= bytes.writerIndex() ? index : -1;
            }
        }
        return -1;
    }

    /** Reads a packet that has arrived whole, and joins its frames. */
    public static byte[] read(ByteBuf bytes) {
        int size = packetEnd(bytes, bytes.readerIndex()) - bytes.readerIndex();
        int frames = size / (FULL + HEADER) + 1;
        byte[] payload = new byte[size - frames * HEADER];
        for (int frame = 0; frame < frames; frame++) {
            int offset = frame * FULL;
            bytes.skipBytes(HEADER).readBytes(payload, offset, Math.min(FULL, payload.length - offset));
        }
        return payload;
    }

    public static ByteBuf encode(ByteBufAllocator allocator, byte[] payload, int firstSequence) {
        int frames = count(payload.length);
        ByteBuf bytes = allocator.ioBuffer(payload.length + frames * HEADER);
        for (int frame = 0; frame < frames; frame++) {
            int offset = frame * FULL;
            int length = Math.min(FULL, payload.length - offset);
            bytes.writeMediumLE(length).writeByte(firstSequence + frame).writeBytes(payload, offset, length);
        }
        return bytes;
    }
}
