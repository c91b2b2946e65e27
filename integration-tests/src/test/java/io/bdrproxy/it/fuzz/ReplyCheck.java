package io.bdrproxy.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.response.ReplyObserver;
import io.bdrproxy.protocol.response.ReplyShape;
import io.bdrproxy.protocol.response.ReplyStream;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Replies to three pipelined commands end at the same places, with the same outcomes, wherever the reads are cut. */
final class ReplyCheck implements ReplyObserver {
    private static final List<ReplyShape> SHAPES = List.of(
            ReplyShape.RESULTS,
            ReplyShape.SINGLE,
            ReplyShape.CURSOR,
            ReplyShape.ROWS,
            ReplyShape.PREPARED,
            ReplyShape.BINLOG);
    private static final List<Long> FORMATS = List.of(
            0L,
            Capabilities.DEPRECATE_EOF,
            Capabilities.OPTIONAL_METADATA,
            Capabilities.DEPRECATE_EOF | Capabilities.OPTIONAL_METADATA);

    private final List<String> heard = new ArrayList<>();

    static void run(Input input) {
        var capabilities = new Capabilities(input.pick(FORMATS));
        List<ReplyShape> shapes = List.of(input.pick(SHAPES), input.pick(SHAPES), input.pick(SHAPES));
        byte[] replies = input.rest();
        Random random = input.random();
        List<String> whole = new ReplyCheck().follow(capabilities, shapes, replies, () -> replies.length);
        assertThat(new ReplyCheck().follow(capabilities, shapes, replies, () -> 1))
                .isEqualTo(whole);
        assertThat(new ReplyCheck().follow(capabilities, shapes, replies, () -> 1 + random.nextInt(40)))
                .isEqualTo(whole);
    }

    private List<String> follow(
            Capabilities capabilities, List<ReplyShape> shapes, byte[] replies, Supplier<Integer> reads) {
        var stream = new ReplyStream(new ReplyTracker(capabilities, this));
        shapes.forEach(stream::expect);
        var passed = new ByteArrayOutputStream();
        try {
            for (int arrived = 0; arrived < replies.length && !stream.idle() && !stream.isAtReadOnly(); ) {
                arrived = Math.min(replies.length, arrived + reads.get());
                byte[] read = Arrays.copyOfRange(replies, passed.size(), arrived);
                ByteBuf bytes = Unpooled.wrappedBuffer(read);
                passed.write(read, 0, stream.follow(bytes, true));
            }
            heard.add("idle " + stream.idle() + ", read-only " + stream.isAtReadOnly() + ", file "
                    + stream.takeFileRequest());
            heard.add(HexFormat.of().formatHex(passed.toByteArray()));
        } catch (MalformedPacketException refused) {
            heard.add("malformed");
        }
        return heard;
    }

    @Override
    public int prepared(int serverId, int parameters) {
        heard.add("prepared " + serverId + " with " + parameters);
        return ~serverId;
    }

    @Override
    public void insertIdSeen() {
        heard.add("insert id");
    }

    @Override
    public void ended(boolean failed, int status) {
        heard.add("ended " + failed + " " + status);
    }
}
