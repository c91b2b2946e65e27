package io.bdrproxy.cluster.service;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.util.ConfigurableSocketFactory;

/**
 * Connects to the address in the {@link #OPTION}. Given a connected socket, the driver does not look its host's name
 * up, and still checks the certificate against it. Public for the driver.
 */
public final class DirectSockets extends ConfigurableSocketFactory {
    static final String OPTION = "bdrServerAddress";

    /** The socket that this thread connected last, which the driver keeps to itself. */
    static final ThreadLocal<TimedSocket> OPENED = new ThreadLocal<>();

    private @Nullable InetSocketAddress server;
    private int timeout;

    @Override
    public void setConfiguration(Configuration configuration, String host) {
        server = new InetSocketAddress(
                NetUtil.createInetAddressFromIpAddressString(
                        configuration.nonMappedOptions().getProperty(OPTION)),
                configuration.addresses().getFirst().port);
        timeout = configuration.connectTimeout();
    }

    @Override
    public Socket createSocket() throws IOException {
        var socket = new TimedSocket();
        try {
            socket.connect(server, timeout);
            OPENED.set(socket);
            return socket;
        } catch (IOException failure) {
            socket.close();
            throw new Unreachable(failure);
        }
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }

    /** The driver buries it under a complaint about the factory. */
    static final class Unreachable extends SocketException {
        private static final long serialVersionUID = 1L;

        Unreachable(IOException cause) {
            super(cause.getMessage());
            initCause(cause);
        }
    }
}
