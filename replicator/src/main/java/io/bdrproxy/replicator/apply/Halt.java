package io.bdrproxy.replicator.apply;

import io.bdrproxy.cluster.gtid.Gtid;

/** A transaction cannot be applied, and the operator must decide. */
public final class Halt extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient Gtid gtid;

    public Halt(Gtid gtid, String reason) {
        super(reason, null, false, false);
        this.gtid = gtid;
    }

    public Gtid gtid() {
        return gtid;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
