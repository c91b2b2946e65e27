package io.bdrproxy.it.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.Replication;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.replication.Steering;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.SilentRelay;
import io.bdrproxy.it.verify.VerifyRun;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** A master is lost while it sends a transaction. Stopping there takes MySQL a minute, in which an agent's step fails. */
class HalfTransactionIT {
    private static final int BEFORE_ITS_FIRST_TABLE = 170;
    private static final int AMONG_ITS_ROWS = 200_000;
    private static final int ROWS = 500;

    @Costly(ServerKind.MYSQL)
    @EachKind
    void aReplicaLeavesItsSourceAndKeepsNoPartOfIt(ServerKind kind) throws Exception {
        ServerOptions options = ServerOptions.DEFAULT.withoutTls();
        try (Database master = Database.start(kind, options);
                Database replica = Database.start(kind, options);
                var probe = new Probe(agentOn(master, replica), replica.server().address(), DnsSettings.SYSTEM)) {
            master.root()
                    .execute(
                            "CREATE DATABASE shop",
                            "CREATE TABLE shop.t (id INT PRIMARY KEY AUTO_INCREMENT, filler TEXT)",
                            "CREATE TABLE shop.slow (id INT PRIMARY KEY, v INT)",
                            "INSERT INTO shop.slow VALUES (1, 0)");
            steer(probe).prepare();

            try (var wire = new SilentRelay(master.root())) {
                attach(probe, wire, master, "first");
                cutShort(probe, wire, master, BEFORE_ITS_FIRST_TABLE);
                steer(probe).follow(master.server().address(), true, false);
            }
            await().until(() -> rows(replica) == ROWS);

            try (var wire = new SilentRelay(master.root())) {
                attach(probe, wire, master, "second");
                Connection obstacle = replica.root().connect();
                Queries.execute(obstacle, "BEGIN", "SELECT * FROM shop.slow LOCK IN SHARE MODE");
                String before = received(probe);
                master.root().execute("UPDATE shop.slow SET v = 1");
                await().until(() -> !received(probe).equals(before));
                cutShort(probe, wire, master, AMONG_ITS_ROWS);
                // The applier is now in the half transaction, and stays behind with the whole one for some seconds.
                var release = new FutureTask<>(() -> {
                    try (obstacle) {
                        Queries.execute(obstacle, "DO SLEEP(3)", "COMMIT");
                    }
                    return true;
                });
                Thread.ofPlatform().daemon().start(release);
                steer(probe).detach();
                release.get();
            }
            if (kind == ServerKind.MYSQL) {
                assertThat(replica.root().value("SELECT v FROM shop.slow"))
                        .as("no whole one is killed")
                        .isEqualTo("1");
            }
            assertThat(look(probe).replication()).isEqualTo(Replication.NONE);
            assertThat(rows(replica)).isEqualTo(ROWS);
            assertThat(replica.root().rows("SELECT 1 FROM information_schema.INNODB_TRX WHERE trx_rows_modified > 0"))
                    .isEmpty();
        }
    }

    private static void attach(Probe probe, SilentRelay wire, Database master, String mark) throws SQLException {
        steer(probe).follow(new Address(master.root().host(), wire.port()), true, false);
        // A transaction that has arrived shows that the channel has said all else.
        master.root().execute("CREATE TABLE shop." + mark + " (id INT)");
        await().ignoreExceptions()
                .until(() -> Queries.rows(steered(probe), "SELECT 1 FROM shop." + mark)
                        .isEmpty());
    }

    private static void cutShort(Probe probe, SilentRelay wire, Database master, int bytes) throws SQLException {
        String before = received(probe);
        wire.carryOnly(bytes);
        master.root()
                .in("shop")
                .execute("INSERT INTO t (filler) SELECT REPEAT('x', 2000) FROM " + VerifyRun.numbers(ROWS));
        await().until(() -> !received(probe).equals(before));
    }

    private static String received(Probe probe) throws SQLException {
        Map<String, String> status = new Server(steered(probe))
                .query("SHOW REPLICA STATUS")
                .getFirst()
                .values();
        return status.getOrDefault("read_source_log_pos", status.get("read_master_log_pos"));
    }

    private static BackendSettings agentOn(Database master, Database replica) throws SQLException {
        for (Database server : List.of(master, replica)) {
            server.server()
                    .execute(
                            "SET sql_log_bin = 0",
                            "CREATE USER agent IDENTIFIED BY 'secret'",
                            "GRANT ALL ON *.* TO agent");
        }
        return new BackendSettings(replica.server().address(), "agent", Password.of("secret"), null);
    }

    private static Sight.Seen look(Probe probe) {
        return (Sight.Seen) probe.look();
    }

    private static Connection steered(Probe probe) throws SQLException {
        look(probe);
        return probe.connection();
    }

    private static Steering steer(Probe probe) throws SQLException {
        look(probe);
        return new Steering(probe);
    }

    private static int rows(Database server) throws SQLException {
        return Integer.parseInt(server.root().value("SELECT COUNT(*) FROM shop.t"));
    }
}
