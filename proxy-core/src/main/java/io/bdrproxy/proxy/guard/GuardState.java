package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.route.NamedStatements;
import io.bdrproxy.protocol.message.Capabilities;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;

/** What the guard remembers of a session. The event loop and the session's conversations use it in turn. */
final class GuardState {
    final Capabilities capabilities;
    ServerVersion server;
    long threadId;
    final MultiStatements multiStatements;

    /** The binary protocol's statements that need judging when they run, by id. */
    final IntObjectMap<BinaryStatement> binary = new IntObjectHashMap<>(2);

    NamedStatements named = new NamedStatements();

    GuardState(Capabilities capabilities, ServerVersion server, long threadId) {
        this.capabilities = capabilities;
        this.server = server;
        this.threadId = threadId;
        this.multiStatements = new MultiStatements(capabilities.has(Capabilities.MULTI_STATEMENTS));
    }

    boolean hasStatements() {
        return !binary.isEmpty() || !named.isEmpty();
    }

    void forgetStatements() {
        binary.clear();
        named = new NamedStatements();
    }
}
