package io.bdrproxy.policy.ddl;

import java.util.Map;
import java.util.Optional;

/** What only the server knows about its permanent objects. Any call may cost a query, and may find the server gone. */
public interface Catalog {
    /** Whether a permanent table or a view has this name. */
    boolean hasTable(ObjectName table);

    /** The permanent table with this name, if there is one. */
    Optional<Description> describe(ObjectName table);

    /**
     * How the server would store a table, learnt from a temporary one. Empty if the server rejects the definition.
     *
     * @param definition what follows the name in a {@code CREATE TABLE}
     * @param sqlMode the mode in which the server is to read it
     */
    Optional<Description> tryOut(String definition, String sqlMode);

    /** Whether a description shows the defaults of its columns, as a server's does. */
    default boolean describesDefaults() {
        return true;
    }

    /** Whether {@code lower_case_table_names} makes {@code MYSQL} and {@code mysql} one schema. */
    boolean ignoresLetterCase();

    boolean hasLoadableFunction(String name);

    /**
     * A table in the server's own words.
     *
     * @param createStatement from {@code SHOW CREATE TABLE}, under a mode that changes neither quoting nor types
     * @param collations of the columns that have one, by name; the statement leaves out those that it can imply
     */
    record Description(String createStatement, Map<String, String> collations) {}

    /** The server could not be asked, so the statement cannot be judged. */
    final class UnavailableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UnavailableException(String message, Throwable cause) {
            super(message, cause);
        }
    }
}
