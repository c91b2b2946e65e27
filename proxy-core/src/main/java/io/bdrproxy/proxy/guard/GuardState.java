package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.route.NamedStatements;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import org.jspecify.annotations.Nullable;

/** What the guard remembers of a session. The event loop and the session's conversations use it in turn. */
final class GuardState {
    final Capabilities capabilities;
    ServerVersion server;
    long threadId;
    final MultiStatements multiStatements;

    /** The binary protocol's statements that need judging when they run, by id. */
    final IntObjectMap<BinaryStatement> binary = new IntObjectHashMap<>(2);

    NamedStatements named = new NamedStatements();

    /** The default schema, empty if there is none; null if it is in doubt. */
    @Nullable
    String schema;

    /** Whether the session has dropped {@code _bdr.site} while no role was set, as a dump's restore does. */
    boolean restoring;
    /** The last value of {@code @bdr_coordinate} that was not NULL, to which Flyway sets it before each migration. */
    boolean coordinates;

    GuardState(Capabilities capabilities, ServerVersion server, long threadId) {
        this.capabilities = capabilities;
        this.server = server;
        this.threadId = threadId;
        this.multiStatements = new MultiStatements(capabilities.has(Capabilities.MULTI_STATEMENTS));
    }

    void longDataSent(int id) {
        if (id == Command.LAST_STATEMENT) {
            binary.values().forEach(statement -> statement.hasLongData = true);
        } else if (binary.containsKey(id)) {
            binary.get(id).hasLongData = true;
        }
    }

    boolean needsResetting() {
        return restoring || coordinates || !binary.isEmpty() || !named.isEmpty();
    }

    void reset() {
        restoring = false;
        coordinates = false;
        binary.clear();
        named = new NamedStatements();
    }
}
