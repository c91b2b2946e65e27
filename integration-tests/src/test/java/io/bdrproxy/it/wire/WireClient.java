package io.bdrproxy.it.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Login;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A client that sends exactly the bytes that a test gives it. It shares no code with the proxy. */
public final class WireClient implements AutoCloseable {
    public static final long MULTI_STATEMENTS = 1 << 16;
    public static final long EXPIRED_PASSWORDS = 1 << 22;
    public static final long SESSION_TRACK = 1 << 23;
    public static final long DEPRECATE_EOF = 1 << 24;
    public static final long OPTIONAL_METADATA = 1 << 25;
    public static final long QUERY_ATTRIBUTES = 1 << 27;

    /** MariaDB's progress reports, bulk operations, extended metadata and metadata cache. */
    public static final long MARIADB_EXTENSIONS = 0x1DL << 32;

    static final int FULL = 0xFFFFFF;

    private static final long SSL = 1 << 11;

    /** Long flags, local files, protocol 4.1, transactions, secure login, several results, plugins. */
    private static final long ALWAYS = 4 | 1 << 7 | 1 << 9 | 1 << 13 | 1 << 15 | 1 << 17 | 1 << 18 | 1 << 19;

    private Socket socket;
    private InputStream input;
    private int sequence;
    private long flags;
    private Packet greeting;

    private WireClient(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        this.input = new BufferedInputStream(socket.getInputStream());
    }

    /** Only connects, from a loopback address of the caller's choice. */
    public static WireClient dial(Login login, String from) throws IOException {
        return new WireClient(
                new Socket(InetAddress.getByName(login.host()), login.port(), InetAddress.getByName(from), 0));
    }

    /** Logs in without TLS, asking for these flags where the server has them. */
    public static WireClient open(Login login, long wanted) throws IOException {
        WireClient client = dial(login, login.host());
        assertThat(client.logIn(login, wanted, false, "caching_sha2_password").error())
                .isEmpty();
        return client;
    }

    /** Returns the server's last word. */
    public Packet logIn(Login login, long wanted, boolean tls, String firstPlugin) throws IOException {
        WireLogin exchange = respond(login, wanted, tls, firstPlugin);
        return exchange == null ? greeting : exchange.finish();
    }

    /** Goes as far as the handshake response. Returns null if an error came in place of the greeting. */
    WireLogin respond(Login login, long wanted, boolean tls, String firstPlugin) throws IOException {
        readGreeting();
        if (greeting.isError()) {
            return null;
        }
        int at = flagsOffset();
        long offered = greeting.number(at, 2) | greeting.number(at + 5, 2) << 16 | greeting.number(at + 14, 4) << 32;
        flags = (offered & (ALWAYS | wanted | 1 | (login.schema().isEmpty() ? 0 : 8))) | (tls ? SSL : 0);
        Bytes fixed = new Bytes()
                .number(flags, 4)
                .number(1 << 30, 4)
                .number(45, 1)
                .zeros(19)
                .number(flags >> 32, 4);
        if (tls) {
            send(fixed.toArray());
            startTls();
        }
        var exchange = new WireLogin(this, login.password(), firstPlugin, scramble(), tls);
        fixed.terminated(login.user()).value(exchange.firstAnswer());
        if (!login.schema().isEmpty()) {
            fixed.terminated(login.schema());
        }
        send(fixed.terminated(firstPlugin).toArray());
        return exchange;
    }

    public Packet changeUser(Login login) throws IOException {
        String plugin = "mysql_native_password";
        var exchange = new WireLogin(this, login.password(), plugin, scramble(), socket instanceof SSLSocket);
        command(new Bytes()
                .number(0x11, 1)
                .terminated(login.user())
                .value(exchange.firstAnswer())
                .terminated(login.schema())
                .number(45, 2)
                .terminated(plugin)
                .toArray());
        return exchange.finish();
    }

    private int flagsOffset() {
        return greeting.text().indexOf('\0') + 14;
    }

    void readGreeting() throws IOException {
        greeting = read();
    }

    byte[] scramble() {
        int at = flagsOffset();
        return new Bytes()
                .add(greeting.slice(at - 9, at - 1))
                .add(greeting.slice(at + 18, at + 30))
                .toArray();
    }

    private void startTls() throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
            socket = context.getSocketFactory().createSocket(socket, null, socket.getPort(), true);
            input = new BufferedInputStream(socket.getInputStream());
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    public Certificate peerCertificate() throws IOException {
        return ((SSLSocket) socket).getSession().getPeerCertificates()[0];
    }

    public String version() {
        return greeting.text().substring(1, greeting.text().indexOf('\0'));
    }

    public long connectionId() {
        return greeting.number(flagsOffset() - 13, 4);
    }

    public boolean has(long flag) {
        return (flags & flag) != 0;
    }

    /** A COM_QUERY's payload. */
    public byte[] query(byte[] sql) {
        Bytes payload = new Bytes().number(3, 1);
        return (has(QUERY_ATTRIBUTES) ? payload.number(0x0100, 2) : payload)
                .add(sql)
                .toArray();
    }

    public byte[] query(String sql) {
        return query(sql.getBytes(UTF_8));
    }

    /** Sends commands in one write, and returns every packet of their replies. */
    public List<Packet> exchange(byte[]... commands) throws IOException {
        var all = new ByteArrayOutputStream();
        for (byte[] command : commands) {
            sequence = 0;
            all.writeBytes(frames(command));
        }
        // The reply to COM_STATISTICS marks the end, so that this client need not understand the others.
        sequence = 0;
        all.writeBytes(frames(new byte[] {9}));
        raw(all.toByteArray());
        return readToMarker();
    }

    public List<Packet> readToMarker() throws IOException {
        List<Packet> packets = new ArrayList<>();
        for (Packet packet = read(); !packet.isMarker(); packet = read()) {
            packets.add(packet);
        }
        return packets;
    }

    public List<Packet> run(String sql) throws IOException {
        return exchange(query(sql));
    }

    /** The code of the error that ends the reply, or 0. */
    public int code(String sql) throws IOException {
        return run(sql).getLast().code();
    }

    /** The same, for SQL in which each character stands for one byte. */
    public int codeOfBytes(String sql) throws IOException {
        return exchange(query(sql.getBytes(ISO_8859_1))).getLast().code();
    }

    /** Runs statements that must succeed. */
    public void execute(String... statements) throws IOException {
        for (String sql : statements) {
            assertThat(run(sql).getLast().error()).as(sql).isEmpty();
        }
    }

    /** The one short value of a one-row result. */
    public String value(String sql) throws IOException {
        List<Packet> reply = run(sql);
        assertThat(reply.getLast().error()).as(sql).isEmpty();
        return reply.get(reply.size() - 2).text().substring(1);
    }

    public static byte[] prepareCommand(String sql) {
        return new Bytes().number(0x16, 1).add(sql.getBytes(UTF_8)).toArray();
    }

    /** Prepares a statement, and returns its id. */
    public int prepare(String sql) throws IOException {
        Packet first = exchange(prepareCommand(sql)).getFirst();
        assertThat(first.error()).as(sql).isEmpty();
        return (int) first.number(1, 4);
    }

    /** A COM_STMT_EXECUTE with string parameters. */
    public byte[] execution(int id, boolean cursor, boolean withTypes, byte[]... values) {
        Bytes payload = new Bytes()
                .number(0x17, 1)
                .number(id, 4)
                .number(cursor ? 1 : 0, 1)
                .number(1, 4);
        if (values.length > 0) {
            if (has(QUERY_ATTRIBUTES)) {
                payload.number(values.length, 1);
            }
            payload.zeros((values.length + 7) / 8).number(withTypes ? 1 : 0, 1);
            for (int i = 0; withTypes && i < values.length; i++) {
                payload.number(0xFE, has(QUERY_ATTRIBUTES) ? 3 : 2);
            }
            for (byte[] value : values) {
                payload.value(value);
            }
        }
        return payload.toArray();
    }

    public byte[] execution(int id) {
        return execution(id, false, true);
    }

    public void command(byte[] payload) throws IOException {
        sequence = 0;
        send(payload);
    }

    /** Sends the next packet of the exchange. */
    public void send(byte[] payload) throws IOException {
        raw(frames(payload));
    }

    public void raw(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** A packet's frames, numbered from here. */
    public byte[] frames(byte[] payload, int first) {
        sequence = first;
        return frames(payload);
    }

    private byte[] frames(byte[] payload) {
        var frames = new ByteArrayOutputStream(payload.length + 16);
        for (int offset = 0, length = FULL; length == FULL; offset += length) {
            length = Math.min(FULL, payload.length - offset);
            frames.writeBytes(
                    new Bytes().number(length, 3).number(sequence++, 1).toArray());
            frames.write(payload, offset, length);
        }
        return frames.toByteArray();
    }

    /** Reads one frame. */
    public Packet read() throws IOException {
        Packet header = new Packet(0, exactly(4));
        sequence = (int) header.number(3, 1) + 1;
        return new Packet(sequence - 1, exactly((int) header.number(0, 3)));
    }

    private byte[] exactly(int length) throws IOException {
        byte[] bytes = input.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("the connection was closed");
        }
        return bytes;
    }

    /** Whether the peer closes the connection with nothing more to say. */
    public boolean isClosedByPeer() throws IOException {
        return input.read() < 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
