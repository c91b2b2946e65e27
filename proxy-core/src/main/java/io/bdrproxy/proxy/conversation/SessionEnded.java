package io.bdrproxy.proxy.conversation;

/** Unwinds a conversation whose session is over. */
final class SessionEnded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SessionEnded() {
        super(null, null, false, false);
    }
}
