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
import java.util.List;

/** The database of a {@link Rehearsal}: it greets like a server, and answers OK. */
final class AgreeableServer implements AutoCloseable {
    private static final int HEADER = 4;

    /** Protocol 10, a version, an id, a scramble in two parts around the capabilities, and an authentication plugin. */
    private static final String GREETING = "\n8.4.0\0" + "\1\0\0\0" + "12345678\0" + "\17\242" + "-\2\0" + "\73\0"
            + "\25" + "\0".repeat(10) + "123456789012\0" + "caching_sha2_password\0";

    private static final List<String> OK = List.of("\0\0\0\2\0\0\0");
    private static final String EOF = "\376\0\0\2\0";

    /** A result of one text column and one row. */
    private static final List<String> ISOLATION =
            List.of("\1", "\3def\0\0\0\1v\0\14-\0\77\0\0\0\375\0\0\0\0\0", EOF, "\17REPEATABLE-READ", EOF);

    private final ServerSocket listener;

    AgreeableServer(InetAddress loopback) throws IOException {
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

    private static void agree(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream input = client.getInputStream();
            send(client, 0, GREETING);
            for (byte[] header = input.readNBytes(HEADER); header.length == HEADER; header = input.readNBytes(HEADER)) {
                int length =
                        ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt() & 0xFFFFFF;
                int sequence = header[3];
                for (String packet : reply(new String(input.readNBytes(length), ISO_8859_1))) {
                    send(client, ++sequence, packet);
                }
            }
        } catch (IOException gone) {
            // A client may leave at any time.
        }
    }

    /** The pool gives up on a server that does not tell its isolation level. */
    private static List<String> reply(String command) {
        return command.contains("@@session.transaction_isolation") ? ISOLATION : OK;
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
