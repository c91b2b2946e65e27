package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Two sites with links both ways, and beside west two native replicas of east. West and the first replica flush at each
 * commit; the second is tuned, and never does.
 */
final class LinkBench implements AutoCloseable {
    private static final Duration LONGEST_DRAIN = Duration.ofMinutes(5);
    private static final String[] OPTIONS = {
        "--innodb-buffer-pool-size=1G", "--loose-innodb-redo-log-capacity=1G", "--loose-innodb-log-file-size=1G"
    };

    final Plan plan;
    final Mesh mesh;
    final Database replica;
    final Database tuned;
    private final List<Database> servers = new ArrayList<>();
    private long markers;

    LinkBench(ServerKind kind, Plan plan) throws SQLException {
        this.plan = plan;
        Database east = start(kind, Mesh.serverOptions("east"));
        Database west = start(kind, Mesh.serverOptions("west").withDurability());
        replica = start(kind, ServerOptions.DEFAULT.withDurability());
        tuned = start(kind, ServerOptions.DEFAULT);
        mesh = Mesh.on(east, west)
                .processes(process ->
                        process.environment("BDR_JAVA_OPTS", System.getenv().getOrDefault("BDR_JAVA_OPTS", "")))
                .patience(LONGEST_DRAIN)
                .start();
        String change = kind == ServerKind.MARIADB
                ? "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s', MASTER_USE_GTID = slave_pos"
                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = '%s', SOURCE_PASSWORD = '%s',"
                        + " SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1";
        Login reader = east.newUser("REPLICATION SLAVE ON *.*");
        for (Database follower : List.of(replica, tuned)) {
            follower.root()
                    .execute(
                            change.formatted(reader.host(), reader.port(), reader.user(), reader.password()),
                            "START REPLICA");
        }
    }

    private Database start(ServerKind kind, ServerOptions options) {
        servers.add(Database.start(kind, options.with(OPTIONS)));
        return servers.getLast();
    }

    String version() throws SQLException {
        return replica.kind() + " " + replica.root().value("SELECT VERSION()");
    }

    /** Writes a row at east behind all else, and returns the query that finds it. */
    String mark() throws SQLException {
        long serial = ++markers;
        mesh.east().direct().execute("INSERT INTO " + Mesh.MARKERS + ".marker VALUES ('benchmark', " + serial + ")");
        return "SELECT 1 FROM " + Mesh.MARKERS + ".marker WHERE site = 'benchmark' AND serial = " + serial;
    }

    /** Runs a statement, and returns the seconds until the marker is on that server. */
    static double secondsUntil(Login orders, String statement, Database server, String marker) throws SQLException {
        try (Connection ordering = orders.connect();
                Connection watching = server.root().connect()) {
            long start = System.nanoTime();
            Queries.execute(ordering, statement);
            while (Queries.rows(watching, marker).isEmpty()) {
                if (System.nanoTime() - start > LONGEST_DRAIN.toNanos()) {
                    throw new IllegalStateException(server + " has not caught up in " + LONGEST_DRAIN);
                }
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
            return (System.nanoTime() - start) / 1e9;
        }
    }

    void awaitReplicas() throws SQLException {
        mesh.awaitCaughtUp();
        String marker = mark();
        for (Database follower : List.of(replica, tuned)) {
            mesh.awaitUntil(
                    follower + " has caught up",
                    () -> !follower.root().rows(marker).isEmpty());
        }
    }

    @Override
    public void close() {
        try {
            mesh.close();
        } finally {
            servers.forEach(Database::close);
        }
    }
}
