package io.bdrproxy.proxy.hold;

import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The signature of each statement that a session has prepared. A closed one's is used again, so none is garbage. */
final class PreparedSignatures {
    private static final Signature UNKNOWN = new Signature();

    static {
        UNKNOWN.unknown();
    }

    private final IntObjectMap<Signature> byId = new IntObjectHashMap<>(2);
    private @Nullable Signature pending;
    private @Nullable Signature spare;

    /** The one to fill for a prepare that is being sent. Of several that are pipelined, the earlier ones stay unknown. */
    Signature preparing() {
        if (pending == null) {
            pending = spare == null ? new Signature() : spare;
            spare = null;
        }
        return pending;
    }

    /** Every reply has arrived. */
    void settle(ReplyTracker tracker) {
        if (pending != null) {
            spare = tracker.lastPrepareFailed() ? pending : byId.put(tracker.preparedId(), pending);
            pending = null;
        }
    }

    Signature of(int id, ReplyTracker tracker) {
        if (id == Command.LAST_STATEMENT && pending != null) {
            return pending;
        }
        return Objects.requireNonNullElse(byId.get(id == Command.LAST_STATEMENT ? tracker.preparedId() : id), UNKNOWN);
    }

    void closed(int id) {
        Signature freed = byId.remove(id);
        spare = freed == null ? spare : freed;
    }

    void clear() {
        byId.clear();
    }
}
