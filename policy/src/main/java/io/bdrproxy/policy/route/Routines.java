package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.Optional;

/** The stored routines that a CALL can reach. */
public interface Routines {
    Optional<Definition> procedure(ObjectName name);

    /** The body of one of MariaDB's packages. */
    Optional<Definition> packageBody(ObjectName name);

    /** A CREATE statement, and the mode in which it is read. */
    record Definition(String text, String sqlMode) {}

    /** Whether the routine exists, and what it holds, cannot be learnt. */
    final class UnreadableException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public UnreadableException(String message) {
            super(message);
        }
    }
}
