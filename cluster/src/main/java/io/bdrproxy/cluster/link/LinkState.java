package io.bdrproxy.cluster.link;

import java.util.Locale;

/** What a link is doing. */
public enum LinkState {
    RUNNING,
    PAUSED,
    /** It needs something done. */
    STOPPED,
    /** It cannot reach a server that it may use, or no process runs it. */
    DISCONNECTED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
