package io.bdrproxy.protocol.frame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of the compressed protocol, in which the stream of frames travels in envelopes. An envelope is a
 * frame header, the plain length (0 if the content is not compressed) and the content.
 */
public final class Envelopes {
    private static final int HEADER = Frames.HEADER + 3;
    private static final int SMALLEST_COMPRESSED = 50;
    private static final int LARGEST_SENT = 64 << 10;

    private final Compression method;
    private int sequence;

    public Envelopes(Compression method) {
        this.method = method;
    }

    /** Takes the next envelope if it has arrived whole, and returns its content, which the caller owns. */
    public @Nullable ByteBuf open(ByteBuf bytes) {
        int start = bytes.readerIndex();
        if (bytes.readableBytes() < HEADER || bytes.readableBytes() < HEADER + Frames.length(bytes, start)) {
            return null;
        }
        int length = Frames.length(bytes, start);
        int plainLength = bytes.getUnsignedMediumLE(start + Frames.HEADER);
        sequence = Frames.sequence(bytes, start) + 1;
        byte[] content = new byte[length];
        bytes.skipBytes(HEADER).readBytes(content);
        if (plainLength == 0) {
            return Unpooled.wrappedBuffer(content);
        }
        byte[] plain = new byte[plainLength];
        if (method.expand(content, plain) != plainLength) {
            throw new MalformedPacketException("a compressed packet is damaged");
        }
        return Unpooled.wrappedBuffer(plain);
    }

    /** Writes all the bytes as envelopes that are numbered on from the client's last. */
    public void seal(ByteBuf bytes, ByteBuf envelopes) {
        while (bytes.isReadable()) {
            byte[] plain = new byte[Math.min(LARGEST_SENT, bytes.readableBytes())];
            bytes.readBytes(plain);
            byte[] packed = new byte[plain.length];
            int length = plain.length < SMALLEST_COMPRESSED ? -1 : method.compress(plain, packed);
            envelopes.writeMediumLE(length < 0 ? plain.length : length).writeByte(sequence++);
            if (length < 0) {
                envelopes.writeMediumLE(0).writeBytes(plain);
            } else {
                envelopes.writeMediumLE(plain.length).writeBytes(packed, 0, length);
            }
        }
    }
}
