package io.bdrproxy.policy.ddl;

/**
 * A statement's class, and what to tell its author.
 *
 * @param clause the clause that decided, such as {@code DROP COLUMN bio}: at most 80 characters, with no string literal
 * @param reason for non-replicable DDL, why it would make sites differ; otherwise why it is safe. It reads on from the
 *     clause and a colon, and has no full stop
 * @param advice for non-replicable DDL, a safe way to the same end, as an order with no full stop; empty if there is
 *     none but running it at every site
 */
public record Verdict(DdlClass ddlClass, String clause, String reason, String advice, Coordination coordination) {
    public static final Verdict NOT_DDL = new Verdict(DdlClass.NOT_DDL, "", "it changes no schema", "");

    /** Whether non-replicable DDL gives one result everywhere, once the other sites' writers are held. */
    public enum Coordination {
        NONE,
        POSSIBLE,
        /** It is possible, and the session has asked for it. */
        REQUESTED
    }

    public Verdict(DdlClass ddlClass, String clause, String reason, String advice) {
        this(ddlClass, clause, reason, advice, Coordination.NONE);
    }

    /** The more restricted of the two, or this one if they are equal. */
    public Verdict and(Verdict other) {
        int order = other.ddlClass.compareTo(ddlClass);
        return order > 0 || (order == 0 && canBeCoordinated() && !other.canBeCoordinated()) ? other : this;
    }

    public boolean canBeCoordinated() {
        return coordination != Coordination.NONE;
    }

    /** The same in a session that has asked for coordination. */
    public Verdict requested() {
        return canBeCoordinated() ? new Verdict(ddlClass, clause, reason, advice, Coordination.REQUESTED) : this;
    }

    /** The same for DDL that is not sent as a statement of its own, or that links cannot ship whole. */
    public Verdict uncoordinated() {
        return new Verdict(ddlClass, clause, reason, advice);
    }
}
