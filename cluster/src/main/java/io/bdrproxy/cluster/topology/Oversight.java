package io.bdrproxy.cluster.topology;

import java.util.concurrent.CompletionStage;

/**
 * What a session must ask before it trusts a server whose site has agents. No method blocks. Each stage completes in
 * bounded time, with the empty string or with why not.
 */
public interface Oversight {
    /** Whether this account, which has just logged in, may stay. A fenced MariaDB server would still let some write. */
    CompletionStage<String> admit(String user);

    /** Whether all that the server has said so far may reach the client. It may have said OK for a commit that no replica has. */
    CompletionStage<String> confirm();

    /** Whether the server is out of use, so that no client's command goes there any more. */
    boolean isOver();

    /** Whether even a prompt reply must be confirmed. */
    boolean doubtsEveryReply();
}
