package io.bdrproxy.it.harness;

import io.bdrproxy.cluster.service.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Carries connections to a test server, and can drop all that they send without closing them. */
public final class SilentRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silent = ConcurrentHashMap.newKeySet();
    private volatile boolean dark;
    private volatile Duration pause = Duration.ZERO;
    private final AtomicLong allowance = new AtomicLong(Long.MAX_VALUE);

    public SilentRelay(Login to) throws IOException {
        this(new Address(to.host(), to.port()));
    }

    public SilentRelay(Address to) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    sockets.add(client);
                    if (!dark) {
                        Socket server;
                        try {
                            server = new Socket(to.host(), to.port());
                        } catch (IOException refused) {
                            client.close();
                            continue;
                        }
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

    public int port() {
        return listener.getLocalPort();
    }

    /** The present connections go silent for good, as when a firewall forgets them. */
    public void forgetConnections() {
        silent.addAll(sockets);
    }

    /** New ones get no answer either. */
    public void goDark() {
        dark = true;
        forgetConnections();
    }

    /** Slows it down to one read of 64 KB in each such time. */
    public void pauseEach(Duration time) {
        pause = time;
    }

    /** So many more bytes arrive, wherever that leaves a packet. */
    public void carryOnly(long bytes) {
        allowance.set(bytes);
    }

    /** New connections are carried again. */
    public void heal() {
        dark = false;
    }

    private void carry(Socket from, Socket to) {
        var buffer = new byte[1 << 16];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && !silent.contains(from); ) {
                to.getOutputStream().write(buffer, 0, Math.clamp(allowance.getAndAdd(-count), 0, count));
                LockSupport.parkNanos(pause.toNanos());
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
