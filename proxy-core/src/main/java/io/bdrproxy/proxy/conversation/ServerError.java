package io.bdrproxy.proxy.conversation;

/** The server answered one of the proxy's own queries with an error, which now stands as the client's reply. */
public final class ServerError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final byte[] packet;

    public ServerError(byte[] packet) {
        super(null, null, false, false);
        this.packet = packet;
    }

    public byte[] packet() {
        return packet;
    }
}
