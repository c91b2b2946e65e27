package io.bdrproxy.policy.route;

import io.bdrproxy.policy.ddl.SessionFacts;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import java.util.Optional;

/** The session whose statement is being judged. */
public interface SessionView extends SessionFacts {
    Dialect dialect();

    /** The text that the server would prepare from this source now; empty if it is NULL. */
    Optional<Sql> evaluate(Source source);

    NamedStatements namedStatements();
}
