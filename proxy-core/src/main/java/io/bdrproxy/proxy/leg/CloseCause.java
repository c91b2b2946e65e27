package io.bdrproxy.proxy.leg;

import java.util.Locale;

/** Why a session ended, and whose doing that was. */
public enum CloseCause {
    CLIENT_QUIT(Party.CLIENT),
    CLIENT_LOST(Party.CLIENT),
    CLIENT_MALFORMED(Party.CLIENT),
    CLIENT_TLS_FAILED(Party.CLIENT),
    LOGIN_TIMEOUT(Party.CLIENT),
    LOGIN_DENIED(Party.BACKEND),
    LOGIN_UNSAFE(Party.PROXY),
    TOO_MANY_CONNECTIONS(Party.PROXY),
    PACKET_TOO_LARGE(Party.PROXY),
    SHUTDOWN(Party.PROXY),
    SWITCHOVER(Party.PROXY),
    UNCONFIRMED(Party.PROXY),
    INTERNAL_ERROR(Party.PROXY),
    BACKEND_UNREACHABLE(Party.BACKEND),
    BACKEND_TLS_FAILED(Party.BACKEND),
    BACKEND_CLOSED(Party.BACKEND),
    BACKEND_MALFORMED(Party.BACKEND);

    /** Who ended a session. */
    public enum Party {
        CLIENT,
        PROXY,
        BACKEND
    }

    private final Party party;

    CloseCause(Party party) {
        this.party = party;
    }

    public Party party() {
        return party;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
