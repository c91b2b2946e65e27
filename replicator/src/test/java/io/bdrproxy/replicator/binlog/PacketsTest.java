package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PacketsTest {
    private static final String ERROR = "\377\324\004#HY000";

    @Test
    void anErrorKeepsItsCodeStateAndMessage() {
        assertThatThrownBy(packet(ERROR + "purged")::next).isInstanceOfSatisfying(SQLException.class, error -> {
            assertThat(error.getErrorCode()).isEqualTo(1236);
            assertThat(error.getSQLState()).isEqualTo("HY000");
            assertThat(error.getMessage()).isEqualTo("purged");
        });
    }

    @Test
    void anErrorThatIsCutShortIsABrokenConnection() {
        for (int length = 1; length < ERROR.length(); length++) {
            assertThatThrownBy(packet(ERROR.substring(0, length))::next)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("cut short");
        }
    }

    private static Packets packet(String payload) {
        String frame = (char) payload.length() + "\0\0\1" + payload;
        return new Packets(new ByteArrayInputStream(frame.getBytes(ISO_8859_1)));
    }
}
