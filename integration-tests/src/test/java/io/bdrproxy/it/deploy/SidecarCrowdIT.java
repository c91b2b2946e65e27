package io.bdrproxy.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.cli.Node;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.site.Health;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hundreds of JVMs do not fit on a test machine, so the nodes share this one. Each has its own settings, account, ports,
 * threads and connections, and the server cannot tell them from processes. They start closer together than processes could.
 */
class SidecarCrowdIT {
    private static final int NODES = Boolean.getBoolean("bdr.thorough") ? 200 : 12;

    @TempDir
    Path directory;

    @EachKind
    @Costly(ServerKind.MARIADB)
    void allComeUpOnAnEmptyDatabaseAndKeepOneConnectionEach(ServerKind kind) throws Exception {
        List<Node> nodes = new CopyOnWriteArrayList<>();
        try (var names = new DnsServer();
                Database database = Database.start(kind, ServerOptions.DEFAULT);
                Connection root = database.root().connect()) {
            names.point("db.test", Loopback.HOST);
            var together = new CyclicBarrier(NODES);
            List<Callable<Boolean>> starts = new ArrayList<>();
            for (int i = 0; i < NODES; i++) {
                Settings settings = settings(database, i % 4 == 0 ? Loopback.HOST : "db.test", names);
                starts.add(() -> {
                    together.await();
                    return nodes.add(Node.start(settings));
                });
            }
            try {
                runAll(starts);
                await().atMost(Duration.ofMinutes(2))
                        .until(() ->
                                nodes.stream().allMatch(node -> node.health().equals(new Health(true, ""))));

                // A connection that the rush added is closed once it has idled for a while.
                await().atMost(Duration.ofMinutes(2))
                        .during(Duration.ofSeconds(NODES > 100 ? 20 : 2))
                        .untilAsserted(() -> assertThat(
                                        Queries.column(
                                                root,
                                                "SELECT COUNT(*) FROM information_schema.processlist WHERE user LIKE 'user%' GROUP BY user"))
                                .hasSize(NODES)
                                .containsOnly("1"));
                assertThat(nodes).allMatch(node -> node.health().ready());
                assertThat(Queries.column(root, "SELECT name FROM _bdr.site")).containsExactly("east");
                System.out.println(NODES + " nodes on " + kind + ": "
                        + Queries.rows(root, "SHOW GLOBAL STATUS LIKE 'Max_used_connections'"));
            } finally {
                runAll(nodes.stream()
                        .map(node -> Executors.callable(node::close, true))
                        .toList());
            }
        }
    }

    private Settings settings(Database database, String host, DnsServer names) throws SQLException, SettingsException {
        Login account = database.newUser("SELECT, PROCESS ON *.*", "ALL ON `_bdr`.*");
        return Settings.load(
                Proxy.on(database)
                        .set("backend.address", host + ":" + account.port())
                        .set("backend.user", account.user())
                        .set("backend.password", account.password())
                        .set("dns.servers", names.setting())
                        .writeTo(directory),
                Map.of());
    }

    private static void runAll(List<Callable<Boolean>> tasks) throws InterruptedException, ExecutionException {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Boolean> task : threads.invokeAll(tasks)) {
                task.get();
            }
        }
    }
}
