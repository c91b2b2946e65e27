package io.bdrproxy.proxy.ledger;

/** Why a session cannot go on at another server. */
public final class Immovable extends Exception {
    private static final long serialVersionUID = 1L;

    public Immovable(String reason) {
        super(reason, null, false, false);
    }
}
