package io.bdrproxy.admin.sandbox;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The address on which a sandbox listens, unless it is given another on loopback. */
public final class Loopback {
    /** Not {@code localhost}, which makes many clients use a Unix socket. */
    public static final String HOST = "127.0.0.1";

    /** Holding the UDP port of the same number keeps a port from being given out twice, even by another process. */
    private static final Set<DatagramSocket> CLAIMS = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** A free port below the kernel's own range, so that no outgoing connection takes it during a restart. */
    public static int freePort() {
        for (int attempt = 0; attempt < 1000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
            if (isFree(port) && claim(port)) {
                return port;
            }
        }
        throw new SandboxException("no port is free on " + HOST);
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(address(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    private static boolean claim(int port) {
        try {
            return CLAIMS.add(new DatagramSocket(address(port)));
        } catch (IOException taken) {
            return false;
        }
    }

    private static InetSocketAddress address(int port) throws IOException {
        return new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port);
    }
}
