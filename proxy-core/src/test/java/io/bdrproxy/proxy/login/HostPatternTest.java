package io.bdrproxy.proxy.login;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.NetUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPatternTest {
    @ParameterizedTest
    @CsvSource({
        "%, 192.0.2.7, true",
        "'', 192.0.2.7, true",
        "192.0.%, 192.0.2.7, true",
        "192.0.2._, 192.0.2.7, true",
        "192.0.2._, 192.0.2.17, false",
        "192.0.2.7, 192.0.2.70, false",
        "192.0.2.0/255.255.255.0, 192.0.2.7, true",
        "192.0.2.0/25, 192.0.2.127, true",
        "192.0.2.0/25, 192.0.2.128, false",
        "192.0.2.0/24, 2001:db8::1, false",
        "2001:DB8::%, 2001:db8::1, true",
        "localhost, 192.0.2.7, false",
        "127.0.0.1, 192.0.2.7, false",
        "::1, 2001:db8::1, false"
    })
    void anAccountsHostTakesTheAddressesThatTheServerWould(String pattern, String client, boolean takes) {
        assertThat(new HostPattern(pattern).matches(NetUtil.createInetAddressFromIpAddressString(client)))
                .isEqualTo(takes);
    }
}
