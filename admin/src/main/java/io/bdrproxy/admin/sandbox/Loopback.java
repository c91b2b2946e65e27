package io.bdrproxy.admin.sandbox;

import java.io.IOException;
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

    private static final Set<Integer> GIVEN_OUT = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** A free port below the kernel's own range, so that no outgoing connection takes it during a restart. */
    public static int freePort() {
        for (int attempt = 0; attempt < 1000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
            if (GIVEN_OUT.add(port) && isFree(port)) {
                return port;
            }
        }
        throw new SandboxException("no port is free on " + HOST);
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
