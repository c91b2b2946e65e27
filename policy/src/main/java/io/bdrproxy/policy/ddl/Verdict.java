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
public record Verdict(DdlClass ddlClass, String clause, String reason, String advice) {
    public static final Verdict NOT_DDL = new Verdict(DdlClass.NOT_DDL, "", "it changes no schema", "");

    /** The more restricted of the two, or this one if they are equal. */
    public Verdict and(Verdict other) {
        return other.ddlClass.compareTo(ddlClass) > 0 ? other : this;
    }
}
