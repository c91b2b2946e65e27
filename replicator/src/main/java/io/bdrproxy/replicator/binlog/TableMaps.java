package io.bdrproxy.replicator.binlog;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.ServerVersion;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables of the statement that is being read, by their ids. An unchanged table keeps its instance. */
final class TableMaps {
    static final int ID_BYTES = 6;

    private static final int MOST_BYTES = 4 << 20;
    private static final int OVERHEAD = 300;

    private final ServerVersion server;
    private final Map<Long, TableMap> byId = new HashMap<>();

    /** Without the id, which changes whenever the server opens the table again. The least recently used is first. */
    private final LinkedHashMap<ByteBuffer, TableMap> byContent = new LinkedHashMap<>(16, 0.75f, true);

    private long bytes;

    TableMaps(ServerVersion server) {
        this.server = server;
    }

    void add(byte[] body) {
        ByteBuffer content = Bytes.wrap(body);
        long id = Bytes.unsigned(content, ID_BYTES);
        TableMap table = byContent.get(content);
        if (table == null) {
            ByteBuffer names = Bytes.wrap(body).position(ID_BYTES + Short.BYTES);
            String schema = Bytes.shortText(names);
            Bytes.skip(names, 1);
            table = new TableMap(new ObjectName(schema, Bytes.shortText(names)), body, server);
            byContent.put(content, table);
            bytes += body.length + OVERHEAD;
            while (bytes > MOST_BYTES) {
                bytes -= byContent.pollFirstEntry().getValue().body().length + OVERHEAD;
            }
        }
        byId.put(id, table);
    }

    @Nullable
    TableMap find(long id) {
        return byId.get(id);
    }

    void endStatement() {
        byId.clear();
    }
}
