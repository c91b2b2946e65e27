package io.bdrproxy.cluster.site;

import io.bdrproxy.policy.ddl.Verdict;

/**
 * Managed DDL that a client's session is about to run.
 *
 * @param server the session's value of {@link #SERVER_IDENTITY}
 * @param pseudoThreadId the thread id that the DDL will have in the binlog, which a session may set
 */
public record DdlRequest(
        Verdict verdict,
        String statement,
        String schema,
        String user,
        String server,
        long threadId,
        long pseudoThreadId,
        boolean logsToBinlog) {
    /** An expression that tells servers apart. Thread ids mean something only on their own server. */
    public static final String SERVER_IDENTITY = "CONCAT(@@server_id, '@', @@hostname, ':', @@port)";
}
