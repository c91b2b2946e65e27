package io.bdrproxy.policy.ddl;

/** What only the server knows about its permanent objects. Any call may cost a query, and may find the server gone. */
public interface Catalog {
    /** Whether a permanent table or a view has this name. */
    boolean hasTable(ObjectName table);

    /** The server could not be asked, so the statement cannot be judged. */
    final class UnavailableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UnavailableException(String message, Throwable cause) {
            super(message, cause);
        }
    }
}
