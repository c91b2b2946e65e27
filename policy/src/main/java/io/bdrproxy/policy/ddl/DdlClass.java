package io.bdrproxy.policy.ddl;

/** The column of the role matrix that a statement falls in, from the least to the most restricted. */
public enum DdlClass {
    NOT_DDL("not-ddl"),
    UNMANAGED("unmanaged"),
    REPLICABLE("replicable"),
    NON_REPLICABLE("nonreplicable");

    private final String label;

    DdlClass(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Whether roles govern it. */
    public boolean managed() {
        return this == REPLICABLE || this == NON_REPLICABLE;
    }
}
