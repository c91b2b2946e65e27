package io.bdrproxy.replicator.conflict;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import java.sql.SQLException;

/** Takes the version of each write to a row. */
@FunctionalInterface
public interface VersionSink {
    void accept(RowKey key, Version version, boolean inserts) throws SQLException, Stop;
}
