package io.bdrproxy.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.frame.Envelopes;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Compressed packets open alike however they arrive, and what is framed and sealed comes out as it went in. */
final class EnvelopeCheck {
    private static final int MOST_ENVELOPES = 4;

    private EnvelopeCheck() {}

    static void run(Input input) {
        Compression method = input.pick(List.of(Compression.values()));
        byte[] bytes = input.rest();
        Random random = input.random();
        assertThat(opened(method, bytes, () -> 1 + random.nextInt(9)))
                .isEqualTo(opened(method, bytes, () -> bytes.length));

        ByteBuf framed = Frames.encode(UnpooledByteBufAllocator.DEFAULT, bytes, 0);
        ByteBuf sealed = Unpooled.wrappedBuffer(new byte[bytes.length + 64]).clear();
        new Envelopes(method).seal(framed, sealed);
        framed.release();
        assertThat(Frames.read(new Envelopes(method).open(sealed))).isEqualTo(bytes);
    }

    private static List<String> opened(Compression method, byte[] bytes, Supplier<Integer> reads) {
        var envelopes = new Envelopes(method);
        ByteBuf arrived = Unpooled.wrappedBuffer(bytes).clear();
        List<String> contents = new ArrayList<>();
        try {
            while (contents.size() < MOST_ENVELOPES) {
                ByteBuf content = envelopes.open(arrived);
                if (content != null) {
                    contents.add(content.readableBytes() + " " + ByteBufUtil.hashCode(content));
                } else if (arrived.isWritable()) {
                    arrived.writerIndex(Math.min(bytes.length, arrived.writerIndex() + reads.get()));
                } else {
                    break;
                }
            }
        } catch (MalformedPacketException refused) {
            contents.add("malformed");
        }
        return contents;
    }
}
