package io.bdrproxy.proxy.ledger;

import io.bdrproxy.policy.session.Change;
import io.bdrproxy.policy.session.Effects;
import io.bdrproxy.protocol.message.ParameterTypes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of either protocol, with all that it takes to prepare it again. */
final class PreparedStatement {
    /**
     * The session at the time of a prepare.
     *
     * @param settings those that bear on it, or null if they were not all seen
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Context(
            long order,
            byte @Nullable [] schemaCommand,
            @Nullable List<Change.Setting> settings) {}

    final byte[] text;
    final Effects effects;

    /** Empty for the binary protocol. */
    final String name;

    /** Null until the server has accepted it. */
    @Nullable
    Context context;

    @Nullable
    ParameterTypes types;

    int clientId;
    int serverId;
    boolean serverLacksTypes;
    /** Whether the types in force came with a bulk execution, and so are not the ones that were kept. */
    boolean boundInBulk;

    boolean hasCursor;
    boolean hasLongData;

    PreparedStatement(String name, byte[] text, Effects effects) {
        this.name = name;
        this.text = text;
        this.effects = effects;
    }
}
