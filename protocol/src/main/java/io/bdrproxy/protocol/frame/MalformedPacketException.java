package io.bdrproxy.protocol.frame;

/** Bytes that are not what the protocol allows at this point. */
public final class MalformedPacketException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedPacketException(String message) {
        super(message);
    }
}
