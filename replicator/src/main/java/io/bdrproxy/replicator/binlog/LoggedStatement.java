package io.bdrproxy.replicator.binlog;

import io.bdrproxy.policy.lex.Sql;

/**
 * A statement that the log holds as text.
 *
 * @param schema the session's default, or empty
 * @param errorCode what it ended with at the source, or 0
 * @param sql the logged bytes, in the session's {@code sql_mode} and character set
 */
public record LoggedStatement(String schema, long threadId, int errorCode, Sql sql, StatementSettings settings)
        implements Event {}
