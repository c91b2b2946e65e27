package io.bdrproxy.it.campaign;

/** A broken promise. */
record Violation(Kind kind, String detail) {
    enum Kind {
        SITES_DIFFER,
        WRITE_LOST,
        FAILED_WRITE_APPLIED,
        TRANSACTION_SPLIT,
        TRANSACTION_DOUBLED,
        REPLACED_ROW_RETURNED,
        DDL_LOST,
        REFUSED_DDL_RAN,

        TWO_MASTERS,
        NO_RECOVERY,
        PROCESS_FAILED
    }
}
