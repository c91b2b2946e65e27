package io.bdrproxy.cluster.service;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ServiceLoginTest {
    @Test
    void dialsTheGivenAddressAndNotTheName() throws IOException {
        InetSocketAddress address;
        ServiceLogin login;
        try (var mute = new ServerSocket(0, 1, InetAddress.getAllByName("127.0.0.2")[0])) {
            address = (InetSocketAddress) mute.getLocalSocketAddress();
            var settings =
                    new BackendSettings(new Address("localhost", address.getPort()), "bdr", Password.of(""), null);
            login = new ServiceLogin(settings, address, Duration.ofMillis(100));

            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(login::getConnection)
                    .withRootCauseInstanceOf(SocketTimeoutException.class);
        }
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(login::getConnection)
                .withMessage("cannot connect to 127.0.0.2:%d: Connection refused", address.getPort());
    }
}
