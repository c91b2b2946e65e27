package io.bdrproxy.proxy.conversation;

import io.bdrproxy.protocol.message.ErrorPacket;

/** The server answered one of the proxy's own queries with an error, which now stands as the client's reply. */
public final class ServerError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final int PASSWORD_EXPIRED = 1820;

    private final byte[] packet;

    public ServerError(byte[] packet) {
        super(null, null, false, false);
        this.packet = packet;
    }

    public byte[] packet() {
        return packet;
    }

    public boolean isPasswordExpired() {
        return ErrorPacket.parse(packet).code() == PASSWORD_EXPIRED;
    }
}
