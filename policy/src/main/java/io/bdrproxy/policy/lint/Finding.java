package io.bdrproxy.policy.lint;

/**
 * What a script's author should know about one clause.
 *
 * @param offset where the clause starts in the bytes that were given
 * @param alternative what to do instead, or to get a verdict; empty if nothing need be done
 */
public record Finding(Kind kind, int offset, String clause, String reason, String alternative) {
    /** What a primary does with the statement. */
    public enum Kind {
        REFUSED,
        /** The verdict depends on something that the files do not hold. */
        UNDECIDED,
        /** It runs, at every site together. */
        COORDINATED
    }
}
