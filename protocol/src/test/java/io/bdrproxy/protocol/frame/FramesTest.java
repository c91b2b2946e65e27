package io.bdrproxy.protocol.frame;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramesTest {
    @ParameterizedTest
    @CsvSource({"0,1", "1,1", "16777214,1", "16777215,2", "16777216,2", "33554430,3"})
    void aPacketIsWholeOnlyWithItsLastByte(int length, int frames) {
        byte[] payload = new byte[length];
        new Random(length).nextBytes(payload);
        ByteBuf bytes = Frames.encode(UnpooledByteBufAllocator.DEFAULT, payload, 255);
        int size = length + 4 * frames;

        assertThat(Frames.packetEnd(bytes, 0)).isEqualTo(size);
        assertThat(Frames.packetEnd(bytes.slice(0, size - 1), 0)).isEqualTo(-1);
        assertThat(Frames.sequence(bytes, (frames - 1) * (Frames.FULL + 4))).isEqualTo((254 + frames) % 256);
        assertThat(Arrays.equals(Frames.read(bytes), payload)).isTrue();
        bytes.release();
    }
}
