package io.bdrproxy.it.links;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bdrproxy.it.harness.Login;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;

/** Carries one connection to a test server, without TLS, and can damage or withhold what that server sends. */
final class FaultyWire implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Socket server;
    private volatile UnaryOperator<String> fault = UnaryOperator.identity();

    FaultyWire(Login to) throws IOException {
        server = new Socket(to.host(), to.port());
        Thread.startVirtualThread(() -> {
            try (Socket client = listener.accept()) {
                Thread.startVirtualThread(() -> carry(client, server, false));
                client.getOutputStream().write(greetingWithoutTls());
                carry(server, client, true);
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The bytes of each read are given as Latin-1. */
    void alter(UnaryOperator<String> change) {
        fault = change;
    }

    private byte[] greetingWithoutTls() throws IOException {
        InputStream from = server.getInputStream();
        byte[] header = from.readNBytes(4);
        byte[] greeting = from.readNBytes(Byte.toUnsignedInt(header[0]));
        // After the version come the thread's id, half of the salt, a zero and the capabilities.
        greeting[new String(greeting, ISO_8859_1).indexOf(0) + 15] &= ~0x08;
        return ByteBuffer.allocate(header.length + greeting.length)
                .put(header)
                .put(greeting)
                .array();
    }

    private void carry(Socket from, Socket to, boolean faulty) {
        var buffer = new byte[1 << 16];
        try {
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                String bytes = new String(buffer, 0, count, ISO_8859_1);
                to.getOutputStream().write((faulty ? fault.apply(bytes) : bytes).getBytes(ISO_8859_1));
            }
        } catch (IOException closed) {
            // One end has gone.
        }
    }

    @Override
    public void close() throws IOException {
        try (listener) {
            server.close();
        }
    }
}
