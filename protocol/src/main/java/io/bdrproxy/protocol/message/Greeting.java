package io.bdrproxy.protocol.message;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.netty.buffer.Unpooled;

/** The server's first packet. */
public final class Greeting {
    private static final int PROTOCOL_VERSION = 10;
    private static final int UPPER_FLAGS = 5;
    private static final int EXTENDED_FLAGS = 14;

    private final byte[] payload;
    private final String version;
    private final long connectionId;
    private final int flagsAt;
    private final Capabilities capabilities;
    private final byte[] scramble;
    private final String plugin;

    public Greeting(byte[] payload) {
        this.payload = payload;
        var reader = new PayloadReader(payload);
        if (reader.int1() != PROTOCOL_VERSION) {
            throw new MalformedPacketException("the greeting is not of MySQL's protocol version 10");
        }
        version = reader.terminated();
        connectionId = reader.fixed(4);
        byte[] scrambleStart = reader.bytes(8);
        flagsAt = reader.skip(1).position();
        long flags = reader.fixed(2) | reader.skip(3).fixed(2) << 16;
        int scrambleLength = reader.int1();
        long extended = reader.skip(6).fixed(4);
        capabilities = new Capabilities((flags & Capabilities.MYSQL) == 0 ? flags | extended << 32 : flags);
        byte[] scrambleEnd = reader.bytes(Math.max(12, scrambleLength - 9));
        scramble = new PayloadWriter().bytes(scrambleStart).bytes(scrambleEnd).toBytes();
        plugin = reader.skip(1).terminated();
    }

    public String version() {
        return version;
    }

    public long connectionId() {
        return connectionId;
    }

    public Capabilities capabilities() {
        return capabilities;
    }

    public byte[] scramble() {
        return scramble.clone();
    }

    public String plugin() {
        return plugin;
    }

    /** The same greeting with other flags. */
    public byte[] offering(Capabilities offered) {
        byte[] changed = payload.clone();
        Unpooled.wrappedBuffer(changed)
                .setShortLE(flagsAt, (int) offered.bits())
                .setShortLE(flagsAt + UPPER_FLAGS, (int) (offered.bits() >> 16))
                .setIntLE(flagsAt + EXTENDED_FLAGS, (int) (offered.bits() >> 32));
        return changed;
    }
}
