package io.bdrproxy.protocol.response;

/** Hears how the replies to the client's own commands end, in order. */
public interface ReplyObserver {
    /** A statement has been prepared. Returns the id by which the client is to know it. */
    int prepared(int serverId, int parameters);

    /** An OK has named an AUTO_INCREMENT value. */
    void insertIdSeen();

    void ended(boolean failed, int status);
}
