package io.bdrproxy.cluster.link;

import java.util.Locale;

/**
 * What the operator has asked of a link, and the link has not done yet.
 *
 * @param gtid the transaction to skip or replace
 * @param text the position to start at, or the replacement
 * @param by the operator's account
 */
public record Order(Kind kind, String gtid, String text, String by) {
    /** The link sets it back to {@code NONE} when it has obeyed, or has failed to. */
    public enum Kind {
        NONE,
        START,
        /** Try again. */
        RESUME,
        SKIP,
        REPLACE;

        public String label() {
            return this == NONE ? "" : name().toLowerCase(Locale.ROOT);
        }

        static Kind of(String label) {
            return label.isEmpty() ? NONE : valueOf(label.toUpperCase(Locale.ROOT));
        }
    }
}
