package io.bdrproxy.protocol.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LoginRequestTest {
    private static final byte[] RESPONSE = ("\11\202\10\0" + "\0".repeat(28) + "ann\0" + "\7secret\0" + "shop\0"
                    + "mysql_clear_password\0" + "\0")
            .getBytes(ISO_8859_1);

    private static LoginRequest parse(byte[] payload) {
        return LoginRequest.handshake(payload, LoginRequest.flags(payload));
    }

    @Test
    void askingForASwitchDropsThePasswordAndKeepsTheRest() {
        LoginRequest request = parse(RESPONSE);
        assertThat(request.user()).isEqualTo("ann");
        assertThat(request.plugin()).isEqualTo("mysql_clear_password");
        assertThat(new String(request.askingForSwitch(), ISO_8859_1).substring(32))
                .isEqualTo("ann\0" + "\0" + "shop\0" + "bdr_proxy_switch\0" + "\0");
    }

    @Test
    void aResponseCutBeforeTheEndOfItsAnswerIsMalformed() {
        for (int length = 0; length < 44; length++) {
            byte[] cut = Arrays.copyOf(RESPONSE, length);
            assertThatThrownBy(() -> parse(cut)).isInstanceOf(MalformedPacketException.class);
        }
    }
}
