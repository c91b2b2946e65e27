package io.bdrproxy.replicator.binlog;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.ServerVersion;

/**
 * What the log says about a table's columns. A stream hands out one instance for as long as that stays the same, so it
 * is compared by identity.
 */
public final class TableMap {
    private final ObjectName name;
    private final byte[] body;
    private final ServerVersion server;

    TableMap(ObjectName name, byte[] body, ServerVersion server) {
        this.name = name;
        this.body = body;
        this.server = server;
    }

    public ObjectName name() {
        return name;
    }

    /** The event after its common header, without a checksum. Nobody changes the bytes. */
    public byte[] body() {
        return body;
    }

    public ServerVersion server() {
        return server;
    }
}
