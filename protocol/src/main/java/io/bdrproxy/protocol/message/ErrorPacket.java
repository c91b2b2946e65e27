package io.bdrproxy.protocol.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import java.nio.charset.Charset;

/** An error reply. */
public record ErrorPacket(int code, String sqlState, String message) {
    public static final int MARKER = 0xFF;

    public static boolean is(byte[] payload) {
        return payload.length > 0 && payload[0] == (byte) MARKER;
    }

    /** Whether a read-only server gives this error for a write. Other options give 1290 too. */
    public static boolean meansReadOnly(int code) {
        return code == 1290 || code == 1836 || code == 1874;
    }

    public static ErrorPacket parse(byte[] payload) {
        var reader = new PayloadReader(payload).skip(1);
        int code = reader.int2();
        boolean hasState = reader.remaining() > 5 && payload[reader.position()] == '#';
        String state = hasState ? new String(reader.skip(1).bytes(5), ISO_8859_1) : "HY000";
        return new ErrorPacket(code, state, new String(reader.rest(), UTF_8));
    }

    public byte[] encode(Charset charset) {
        return start().text("#" + sqlState).bytes(message.getBytes(charset)).toBytes();
    }

    /** The form that stands in place of a greeting, before the client knows to expect an SQLSTATE. */
    public byte[] encodeAsGreeting() {
        return start().bytes(message.getBytes(UTF_8)).toBytes();
    }

    private PayloadWriter start() {
        return new PayloadWriter().int1(MARKER).int2(code);
    }
}
