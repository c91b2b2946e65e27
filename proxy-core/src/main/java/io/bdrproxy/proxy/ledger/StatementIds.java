package io.bdrproxy.proxy.ledger;

import io.bdrproxy.protocol.message.Command;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** A client keeps its statement ids across a move, while each server counts from one. */
final class StatementIds {
    /** The statement that MariaDB's id -1 means; its prepare may still be on its way. */
    @Nullable
    PreparedStatement last;

    private int highest;
    private int offset;

    void assign(PreparedStatement statement, int serverId) {
        statement.serverId = serverId;
        statement.clientId = serverId + offset;
        highest = statement.clientId;
    }

    /** The statement is gone, and a later server may give its id to another. */
    void forget(PreparedStatement statement) {
        if (statement.equals(last)) {
            last = null;
        }
    }

    /** New statements get ids above all that the client has had. */
    void serverChanged() {
        offset = highest;
    }

    @Nullable
    PreparedStatement find(int clientId, Holdings holdings) {
        return clientId == Command.LAST_STATEMENT ? last : holdings.binary.get(clientId);
    }

    /** Puts the server's id in a command. An id that the client no longer has must not reach another statement. */
    @Nullable
    PreparedStatement translate(ByteBuf bytes, int payload, Holdings holdings) {
        int clientId = bytes.getIntLE(payload + 1);
        PreparedStatement statement = find(clientId, holdings);
        if (statement != null && statement.context != null) {
            bytes.setIntLE(payload + 1, statement.serverId);
        } else if (statement == null && offset != 0) {
            bytes.setIntLE(payload + 1, 0);
        }
        return statement;
    }
}
