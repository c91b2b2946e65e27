package io.bdrproxy.proxy.leg;

/** What a session is doing with its connections. Every call comes on the session's event loop. */
public interface Phase {
    /** More bytes are in the client's inbox, or the client can be written to again. */
    void clientReady();

    /** More bytes are in the backend's inbox. */
    void backendReady();

    /** The client is gone or has been sent away. The phase must see to it that the backend gets closed. */
    void ended();

    /** The backend has closed while the client is there. A phase that goes on without it must drop it, and say so. */
    default boolean outlivesBackend() {
        return false;
    }

    /** Whether the client has only the start of a packet, and would take an error for the rest of it. */
    default boolean hasCutPacket() {
        return false;
    }

    /** The backend is closed. This always follows {@link #ended}. */
    default void backendClosed() {}
}
