package io.bdrproxy.policy.session;

/** Something that a statement may do, whether or not it succeeds. */
public enum Trait {
    /** It is one INSERT, UPDATE, DELETE or REPLACE, so if it fails it has done nothing. */
    SINGLE_WRITE,
    /** It may fire a trigger. */
    WRITES,
    /** It runs statements that we do not see. */
    RUNS_ROUTINE,
    TAKES_NAMED_LOCK,
    READS_INSERT_ID,
    SETS_INSERT_ID,
    /** It calls FOUND_ROWS() or ROW_COUNT(). */
    READS_LAST_RESULT,
    /** It gives a session variable a value that repeating it might not. */
    COMPUTES_SETTING,
    /** The same for a user variable. */
    COMPUTES_VARIABLE,
    /** It is several statements, so an error does not say which of its changes were made. */
    SEVERAL
}
