package io.bdrproxy.replicator.checkpoint;

/** What a run of the link was set up for has changed, so it must begin again from its row. */
public final class Superseded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Superseded(String what) {
        super(what, null, false, false);
    }
}
