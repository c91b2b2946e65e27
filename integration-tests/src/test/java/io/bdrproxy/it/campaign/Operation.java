package io.bdrproxy.it.campaign;

import java.util.List;

/**
 * One thing that a client tried, and what it was told. Every row that it writes holds its id.
 *
 * @param began by this JVM's monotonic clock, which no fault skews
 */
record Operation(long id, String site, long began, long ended, Outcome outcome, Effect effect, String error) {
    enum Outcome {
        ACKNOWLEDGED,
        /** It never sent its commit, or got an error which says that nothing was done. */
        FAILED,
        UNKNOWN
    }

    sealed interface Effect {
        /** How many rows it adds to the tables that only grow. */
        default int marks() {
            return 0;
        }
    }

    record Append(int marks) implements Effect {}

    /** Moves as much as its id between its site's two accounts. A trigger writes one of its rows. */
    record Transfer() implements Effect {
        @Override
        public int marks() {
            return 3;
        }
    }

    /** Takes the next number from its site's counter. */
    record Ticket(long number) implements Effect {
        @Override
        public int marks() {
            return 1;
        }
    }

    /**
     * Writes or deletes a row that every site writes.
     *
     * @param replaced the operation whose row it found, or {@link #NOBODY}
     */
    record Overwrite(String key, long replaced, boolean deletes) implements Effect {
        static final long NOBODY = 0;

        @Override
        public int marks() {
            return 1;
        }
    }

    /** DDL that makes a table, view, column or index. */
    record Create(String name) implements Effect {}

    record Drop(String name) implements Effect {}

    /** DDL that the site's role forbids. */
    record Forbidden(String name) implements Effect {}

    /** @param torn the rows of one snapshot that whole transactions could not have left */
    record Read(List<String> torn) implements Effect {}

    boolean isAcknowledged() {
        return outcome == Outcome.ACKNOWLEDGED;
    }
}
