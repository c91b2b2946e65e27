package io.bdrproxy.protocol.response;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Capabilities;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyStreamTest {
    private static final String COLUMN = "03646566000000016100" + "0c3f000b000000030000000000";

    private static ByteBuf frames(String payloads) {
        ByteBuf bytes = Unpooled.wrappedBuffer(new byte[4096]).clear();
        for (String payload : payloads.replace("COLUMN", COLUMN).split(" ", -1)) {
            bytes.writeIntLE(payload.length() / 2).writeBytes(HexFormat.of().parseHex(payload));
        }
        return bytes;
    }

    private static boolean isBoundary(ByteBuf frames, int index) {
        int start = 0;
        while (start < index) {
            start += Integer.BYTES + frames.getUnsignedMediumLE(start);
        }
        return start == index;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            an OK with large counts, RESULTS, false, 3, 00fc0001fe010000000000000003000000
            rows that start like an OK or a NULL, RESULTS, false, 2, 01 COLUMN fe00000200 00 fb fe00000200
            rows without the first EOF, RESULTS, true, 3, 01 COLUMN 00 0161 fe000003000000
            an error among the rows, RESULTS, true, 0, 01 COLUMN 0161 ff2505233730313030
            several results, RESULTS, false, 2, 0000000a000000 01 COLUMN fe00000a00 fe00000a00 00000002000000
            a progress report, RESULTS, false, 2, ffffff010102000000 00000002000000
            MySQL's OUT parameters, RESULTS, false, 2, 01 COLUMN fe00000a10 00000e000000 fe00000200 00000002000000
            an opened cursor, CURSOR, false, 66, 01 COLUMN fe00004200
            a procedure's own cursor, CURSOR, false, 66, 01 COLUMN fe00004a00 000001 fe00004a00 00000042000000
            a fetch, ROWS, false, 130, 000001000000 fe00008200
            a prepare, PREPARED, false, 0, 000100000001000200000000 COLUMN COLUMN fe00000200 COLUMN fe00000200
            a prepare without EOFs, PREPARED, true, 0, 000100000001000000000000 COLUMN
            statistics, SINGLE, false, 0, 557074696d65
            """)
    void theEndIsFoundWhereverTheReadsAreCut(
            String name, ReplyShape shape, boolean noEof, int status, String payloads) {
        ByteBuf reply = frames(payloads);
        ByteBuf twice = Unpooled.wrappedBuffer(reply, reply);
        var random = new Random(name.hashCode());
        for (int round = 0; round < 200; round++) {
            var tracker = new ReplyTracker(new Capabilities(noEof ? Capabilities.DEPRECATE_EOF : 0), null);
            var stream = new ReplyStream(tracker);
            stream.expect(shape);
            stream.expect(shape);
            for (int passed = 0, arrived = 0; passed < twice.writerIndex(); ) {
                assertThat(stream.idle()).isFalse();
                arrived = Math.min(twice.writerIndex(), arrived + 1 + random.nextInt(1 + round));
                passed += stream.follow(twice.slice(passed, arrived - passed), true);
                assertThat(stream.isInsidePacket()).isEqualTo(!isBoundary(twice, passed));
            }
            assertThat(stream.idle()).isTrue();
            assertThat(tracker.status()).isEqualTo(status);
        }
    }

    @Test
    void aHugeRowAndItsContinuationAreNoEof() {
        var stream = new ReplyStream(new ReplyTracker(new Capabilities(Capabilities.DEPRECATE_EOF), null));
        stream.expect(ReplyShape.RESULTS);
        stream.follow(frames("01 COLUMN"), true);
        stream.follow(
                Unpooled.wrappedBuffer(new byte[4 + Frames.FULL])
                        .setMediumLE(0, Frames.FULL)
                        .setByte(4, 0xFE),
                true);
        stream.follow(frames("fe000002000000"), true);
        assertThat(stream.idle()).isFalse();
        stream.follow(frames("fe000002000000"), true);
        assertThat(stream.idle()).isTrue();
    }
}
