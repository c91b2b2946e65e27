package io.bdrproxy.protocol.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.netty.buffer.Unpooled;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class QueryAttributesTest {
    private static final Capabilities NEGOTIATED = new Capabilities(Capabilities.QUERY_ATTRIBUTES);

    /** A string "ab" named a, a NULL named b, and a LONG named c. */
    private static final byte[] THREE =
            HexFormat.of().parseHex("0303010201" + "fe000161" + "06000162" + "03000163" + "026162" + "07000000");

    private static int sqlStart(byte[] payload, int end) {
        return QueryAttributes.sqlStart(Unpooled.wrappedBuffer(payload, 0, end), 0, end, NEGOTIATED);
    }

    @Test
    void theSqlStartsAfterTheLastValue() {
        assertThat(sqlStart(THREE, THREE.length)).isEqualTo(THREE.length);
        assertThat(sqlStart(new byte[] {3, 0, 1, 'D', 'O'}, 5)).isEqualTo(3);
    }

    @Test
    void noTruncationIsReadPastItsEnd() {
        for (int end = 1; end < THREE.length; end++) {
            assertThat(sqlStart(THREE, end)).isEqualTo(-1);
        }
    }

    @Test
    void aTypeWhoseWidthIsInDoubtIsRefused() {
        byte[] year = HexFormat.of().parseHex("0301010001" + "0d0000" + "e807");
        assertThatThrownBy(() -> sqlStart(year, year.length)).isInstanceOf(MalformedPacketException.class);
    }
}
