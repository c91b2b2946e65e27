package io.bdrproxy.proxy.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

class GreeterTest {
    /** No connection is made, and neither address is looked up. */
    @Test
    void theProxysOwnCertificateNeverHidesAPlainLegToAnotherHost() throws UnknownHostException {
        InetAddress elsewhere = InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 1});

        assertThat(Greeter.isPrivate(false, elsewhere)).isFalse();
        assertThat(Greeter.isPrivate(true, elsewhere)).isTrue();
        assertThat(Greeter.isPrivate(false, InetAddress.getLoopbackAddress())).isTrue();
    }
}
