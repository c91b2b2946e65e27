package io.bdrproxy.proxy.conversation;

/** The server went away during a conversation that can do without it. */
public final class BackendLost extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BackendLost() {
        super(null, null, false, false);
    }
}
