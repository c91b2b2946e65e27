package io.bdrproxy.admin.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bdrproxy.cluster.service.Address;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The database of a {@link Rehearsal}: it greets like a server, and gives its {@link Answers}. */
final class AgreeableServer implements AutoCloseable {
    private static final int HEADER = 4;

    /** Protocol 10, a version, an id, a scramble in two parts around the capabilities, and an authentication plugin. */
    private static final String GREETING = "\n8.4.0\0" + "\1\0\0\0" + "12345678\0" + "\17\242" + "-\2\0" + "\73\0"
            + "\25" + "\0".repeat(10) + "123456789012\0" + "caching_sha2_password\0";

    private final ServerSocket listener;
    private final Answers answers;

    AgreeableServer(InetAddress loopback, Answers answers) throws IOException {
        this.answers = answers;
        listener = new ServerSocket(0, 0, loopback);
        Thread.startVirtualThread(this::accept);
    }

    Address address() {
        return new Address(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> agree(client));
            }
        } catch (IOException closed) {
            // The rehearsal is over.
        }
    }

    private void agree(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream input = client.getInputStream();
            send(client, 0, GREETING);
            for (byte[] header = input.readNBytes(HEADER); header.length == HEADER; header = input.readNBytes(HEADER)) {
                int length =
                        ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt() & 0xFFFFFF;
                int sequence = header[3];
                for (String packet : answers.to(new String(input.readNBytes(length), ISO_8859_1))) {
                    send(client, ++sequence, packet);
                }
            }
        } catch (IOException gone) {
            // A client may leave at any time.
        }
    }

    private static void send(Socket client, int sequence, String packet) throws IOException {
        byte[] payload = packet.getBytes(ISO_8859_1);
        client.getOutputStream()
                .write(ByteBuffer.allocate(HEADER + payload.length)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(payload.length | sequence << 24)
                        .put(payload)
                        .array());
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
