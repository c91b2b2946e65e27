package io.bdrproxy.replicator;

/** A link cannot go on, and says why. The message is for the operator: what happened, and what to do. */
public final class Stop extends Exception {
    private static final long serialVersionUID = 1L;

    public Stop(String message) {
        super(message);
    }

    public Stop(String message, Throwable cause) {
        super(message, cause);
    }
}
