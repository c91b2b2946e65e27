package io.bdrproxy.it.links;

import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;

/** Keeps the link's ALTER of the table {@code t} waiting, then lets it run but keeps the link from recording that. */
final class HeldDdl implements AutoCloseable {
    private final Mesh mesh;
    private final Login target;
    private final Connection table;
    private final Connection checkpoint;

    HeldDdl(Mesh mesh, Login target) throws SQLException {
        this.mesh = mesh;
        this.target = target;
        this.table = target.connect();
        this.checkpoint = target.connect();
        Queries.execute(table, "BEGIN", "SELECT 1 FROM t LIMIT 1");
    }

    void awaitWaiting() {
        mesh.awaitUntil(
                "the link's DDL waits",
                () -> !target.rows("SELECT 1 FROM information_schema.processlist WHERE info LIKE 'ALTER TABLE t %'")
                        .isEmpty());
    }

    void release() throws SQLException {
        awaitWaiting();
        Queries.execute(checkpoint, "BEGIN", "SELECT 1 FROM _bdr.link FOR UPDATE");
        Queries.execute(table, "COMMIT");
    }

    @Override
    public void close() throws SQLException {
        table.close();
        checkpoint.close();
    }
}
