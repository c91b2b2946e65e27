package io.bdrproxy.it.links;

import io.bdrproxy.it.harness.Login;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Carries connections to a test server, and can drop all that they send without closing them. */
final class SilentRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silent = ConcurrentHashMap.newKeySet();
    private volatile boolean dark;

    SilentRelay(Login to) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    sockets.add(client);
                    if (!dark) {
                        var server = new Socket(to.host(), to.port());
                        sockets.add(server);
                        Thread.startVirtualThread(() -> carry(client, server));
                        Thread.startVirtualThread(() -> carry(server, client));
                    }
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The present connections go silent for good, as when a firewall forgets them. */
    void forgetConnections() {
        silent.addAll(sockets);
    }

    /** New ones get no answer either. */
    void goDark() {
        dark = true;
        forgetConnections();
    }

    private void carry(Socket from, Socket to) {
        var buffer = new byte[1 << 16];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && !silent.contains(from); ) {
                to.getOutputStream().write(buffer, 0, count);
            }
            if (!silent.contains(from)) {
                to.close();
            }
        } catch (IOException closed) {
            // One end has gone.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
