package io.bdrproxy.protocol.frame;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EnvelopesTest {
    private static final String TEXT = "SELECT 1 UNION ".repeat(100);

    private static ByteBuf sealed(Compression method) {
        ByteBuf sealed = Unpooled.wrappedBuffer(new byte[4096]).clear();
        new Envelopes(method).seal(Unpooled.wrappedBuffer(TEXT.getBytes(US_ASCII)), sealed);
        return sealed;
    }

    @ParameterizedTest
    @EnumSource
    void anEnvelopeOpensOnceItIsWhole(Compression method) {
        ByteBuf sealed = sealed(method);
        assertThat(sealed.readableBytes()).isLessThan(100);
        assertThat(new Envelopes(method).open(sealed.slice(0, sealed.readableBytes() - 1)))
                .isNull();
        assertThat(new Envelopes(method).open(sealed).toString(US_ASCII)).isEqualTo(TEXT);
    }

    @ParameterizedTest
    @EnumSource
    void aFalseLengthIsMalformed(Compression method) {
        for (int claimed : new int[] {TEXT.length() - 1, TEXT.length() + 1}) {
            ByteBuf sealed = sealed(method).setMediumLE(4, claimed);
            assertThatThrownBy(() -> new Envelopes(method).open(sealed)).isInstanceOf(MalformedPacketException.class);
        }
    }
}
