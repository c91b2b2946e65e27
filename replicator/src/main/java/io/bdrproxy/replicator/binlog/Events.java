package io.bdrproxy.replicator.binlog;

import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.sql.SQLException;

/** A server's events, in the order of its log. */
interface Events extends AutoCloseable {
    /** Finishes the last event, and reads the next one's header. */
    EventInput next() throws IOException, SQLException, Stop;

    @Override
    void close();
}
