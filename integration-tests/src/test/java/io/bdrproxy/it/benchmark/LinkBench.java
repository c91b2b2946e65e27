package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Sites with links between all, and for each but east two native replicas of east. Those sites and the first replicas flush
 * at each commit; the second are tuned, and never do.
 */
final class LinkBench implements AutoCloseable {
    private static final Duration LONGEST_DRAIN = Duration.ofMinutes(5);
    private static final String[] OPTIONS = {
        "--innodb-buffer-pool-size=1G", "--loose-innodb-redo-log-capacity=1G", "--loose-innodb-log-file-size=1G"
    };

    final Plan plan;
    final Mesh mesh;
    final List<Database> replicas = new ArrayList<>();
    final List<Database> tuned = new ArrayList<>();
    private final List<Database> servers = new ArrayList<>();
    private long markers;

    LinkBench(ServerKind kind, int siteCount, Plan plan) throws SQLException {
        this.plan = plan;
        Database east = start(kind, Mesh.serverOptions("east"));
        List<Database> sites = new ArrayList<>(List.of(east));
        for (String site : Mesh.NAMES.subList(1, siteCount)) {
            sites.add(start(kind, Mesh.serverOptions(site).withDurability()));
            replicas.add(start(kind, ServerOptions.DEFAULT.withDurability()));
            tuned.add(start(kind, ServerOptions.DEFAULT));
        }
        mesh = Mesh.on(sites.toArray(Database[]::new))
                .processes(process ->
                        process.environment("BDR_JAVA_OPTS", System.getenv().getOrDefault("BDR_JAVA_OPTS", "")))
                .patience(LONGEST_DRAIN)
                .start();
        String change = kind == ServerKind.MARIADB
                ? "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s', MASTER_USE_GTID = slave_pos"
                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = '%s', SOURCE_PASSWORD = '%s',"
                        + " SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1";
        Login reader = east.newUser("REPLICATION SLAVE ON *.*");
        orderReplicas(change.formatted(reader.host(), reader.port(), reader.user(), reader.password()));
        orderReplicas("START REPLICA");
    }

    private Database start(ServerKind kind, ServerOptions options) {
        servers.add(Database.start(kind, options.with(OPTIONS)));
        return servers.getLast();
    }

    /** All sites but east. */
    List<MeshSite> targets() {
        return mesh.sites().subList(1, mesh.sites().size());
    }

    private List<Database> followers() {
        return Stream.concat(replicas.stream(), tuned.stream()).toList();
    }

    void orderReplicas(String statement) throws SQLException {
        for (Database follower : followers()) {
            follower.root().execute(statement);
        }
    }

    String version() throws SQLException {
        return mesh.east().database().kind() + " " + mesh.east().direct().value("SELECT VERSION()");
    }

    /** Writes a row at east behind all else, and returns the query that finds it. */
    String mark() throws SQLException {
        long serial = ++markers;
        mesh.east().direct().execute("INSERT INTO " + Mesh.MARKERS + ".marker VALUES ('benchmark', " + serial + ")");
        return "SELECT 1 FROM " + Mesh.MARKERS + ".marker WHERE site = 'benchmark' AND serial = " + serial;
    }

    /** Runs a statement with each login, and returns the seconds until the marker is on all those servers. */
    static double secondsUntil(List<Login> orders, String statement, List<Database> servers, String marker)
            throws SQLException {
        List<Connection> connections = new ArrayList<>();
        try {
            for (Login login : Stream.concat(orders.stream(), servers.stream().map(Database::root))
                    .toList()) {
                connections.add(login.connect());
            }
            long start = System.nanoTime();
            for (Connection ordering : connections.subList(0, orders.size())) {
                Queries.execute(ordering, statement);
            }
            for (Connection watching : connections.subList(orders.size(), connections.size())) {
                while (Queries.rows(watching, marker).isEmpty()) {
                    if (System.nanoTime() - start > LONGEST_DRAIN.toNanos()) {
                        throw new IllegalStateException(servers + " have not caught up in " + LONGEST_DRAIN);
                    }
                    LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
                }
            }
            return (System.nanoTime() - start) / 1e9;
        } finally {
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }

    /** A server reads its binlog from the start of a file to find a position, so a link's time would depend on earlier loads. */
    void rotateLogs() throws SQLException {
        for (MeshSite site : mesh.sites()) {
            site.direct().execute("FLUSH LOCAL BINARY LOGS");
        }
        // The second exchange acknowledges the first, which lets each link's reading of its own log move on.
        mesh.awaitCaughtUp();
        mesh.awaitCaughtUp();
    }

    void awaitReplicas() throws SQLException {
        String marker = mark();
        for (Database follower : followers()) {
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
