package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.GuardedConsul;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class ElectionCheckIT {
    private static final ServerOptions FIT = ServerOptions.DEFAULT.with("--skip-name-resolve", "--read-only");

    @TempDir
    private Path directory;

    /** The agents have only the printed grants and the least policy, so this shows that those are enough. */
    @EachKind
    void whatItPrintsTakesEmptyServersToASiteThatHandsOver(ServerKind kind) throws Exception {
        try (var consul = new GuardedConsul();
                Database first = Database.start(kind, FIT);
                Database second = Database.start(kind, FIT)) {
            Map<String, Database> servers = Map.of("e1", first, "e2", second);
            String document = document(first, second);
            consul.put("bdr/shop/config", document);
            String token = consul.token(GuardedConsul.agentRules("bdr/shop", "east"));
            ProxyConfiguration agent = agent(consul, first, "e1", token);

            CheckRun noAccount = check(agent);
            assertThat(noAccount.problems()).hasSize(2).allMatch(line -> line.contains("Access denied"));
            mend(noAccount, servers);
            if (kind == ServerKind.MYSQL) {
                second.server().execute("SET GLOBAL super_read_only = ON");
            }
            CheckRun noGrants = check(agent);
            assertThat(noGrants.problems())
                    .hasSize(2)
                    .allMatch(line -> line.contains("lacks grants that an agent needs"));
            assertThat(noGrants.output()).contains("note: e2: a commit does not wait for the disk");
            mend(noGrants, servers);
            CheckRun fit = check(agent);
            assertThat(fit.problems()).isEmpty();
            assertThat(fit.output())
                    .contains("note: east has no master")
                    .doesNotContain("wait for the disk", " INFO ", token);
            assertThat(consul.get("bdr/shop/config")).isEqualTo(document);

            String follower = consul.token(GuardedConsul.followerRules("bdr/shop"));
            try (Proxy one = agent.launch();
                    Proxy two = agent(consul, second, "e2", token).launch()) {
                awaitMaster(first, second, one, two);
                one.awaitReady();
                assertThat(check(agent).result().success()).contains("_bdr holds site east");

                first.server()
                        .execute(
                                "CREATE USER plain IDENTIFIED BY 'plain-Secret'",
                                "GRANT SELECT, PROCESS ON *.* TO plain",
                                "GRANT ALL ON `_bdr`.* TO plain");
                await().until(() -> second.root()
                                .rows("SELECT 1 FROM mysql.db WHERE User = 'plain'")
                                .size()
                        == 1);
                ProxyConfiguration proxy = consul.followedBy(Proxy.on(first), "shop", follower)
                        .set("backend.user", "plain")
                        .set("backend.password", "plain-Secret");
                CheckRun blind = check(proxy);
                assertThat(blind.problems()).hasSize(2).allMatch(line -> line.contains("show what a replica holds"));
                mend(blind, servers);
                assertThat(check(proxy).problems()).isEmpty();

                // Its lock blocks the fence until the agent cuts an administrator's session.
                try (Connection holder = first.root().connect()) {
                    Queries.execute(
                            holder,
                            "CREATE DATABASE shop",
                            "CREATE TABLE shop.t (id INT PRIMARY KEY)",
                            "LOCK TABLES shop.t WRITE");
                    consul.put("bdr/shop/config", document.replace("master_weight: 1,", "master_weight: 3,"));
                    awaitMaster(second, first, one, two);
                    assertThat(holder.isValid(5)).isFalse();
                }
                await().until(() -> consul.get("bdr/shop/config-in-force").matches("(?s).*e2: .*master: true.*"));
                second.server().execute("INSERT INTO shop.t VALUES (1)");
                await().until(() -> first.root().rows("SELECT * FROM shop.t").size() == 1);

                // With the default that MariaDB has, a master that is left alone would lose commits in a crash.
                second.server().execute("SET GLOBAL sync_binlog = 0");
                first.server().kill();
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> second.root().value("SELECT @@sync_binlog").equals("1"));
                assertThat(one.log() + two.log()).doesNotContain("denied", token);
            }
        }
    }

    @EachKind
    void eachUnfitSettingIsNamed(ServerKind kind) throws Exception {
        boolean mariaDb = kind == ServerKind.MARIADB;
        ServerOptions options = ServerOptions.DEFAULT.with("--skip-name-resolve", "--server-id=5");
        ServerOptions unfit = mariaDb
                ? options.with(
                        "--log-slave-updates=OFF",
                        "--rpl-semi-sync-master-enabled",
                        "--rpl-semi-sync-master-wait-no-slave=OFF",
                        "--event-scheduler=ON")
                : options.with(
                        "--gtid-mode=OFF",
                        "--plugin-load-add=semisync_source.so",
                        "--loose-rpl-semi-sync-source-enabled",
                        "--loose-rpl-semi-sync-source-wait-no-replica=OFF");
        String password = "x".repeat(mariaDb ? 97 : 33);
        try (var consul = new GuardedConsul();
                Database first = Database.start(kind, options.with("--read-only"));
                Database second = Database.start(kind, unfit)) {
            for (Database server : List.of(first, second)) {
                server.server().execute("CREATE USER bdr IDENTIFIED BY '" + password + "'", "GRANT ALL ON *.* TO bdr");
            }
            second.server()
                    .execute(
                            "CREATE DATABASE shop",
                            "CREATE USER app",
                            "GRANT ALL ON shop.* TO app",
                            "CREATE EVENT shop.sweep ON SCHEDULE EVERY 1 DAY DO DO 1",
                            "CREATE DEFINER = app EVENT shop.harmless ON SCHEDULE EVERY 1 DAY DO DO 1");
            consul.put(
                    "bdr/shop/config",
                    document(first, second).replace("2,", "2, master: true,") + "      e3: {address: " + Loopback.HOST
                            + ":" + Loopback.freePort() + "}");
            String reader = consul.token(GuardedConsul.followerRules("bdr/shop"));

            CheckRun run = check(agent(consul, first, "e9", reader).set("backend.password", password));

            List<String> expected = new ArrayList<>(List.of(
                    "Consul denies writing",
                    "has no server e9 at east",
                    "e2: server_id is 5, as at e1",
                    mariaDb ? "Put log_slave_updates=ON in" : "Put gtid_mode=ON and",
                    "e2: it starts with rpl_semi_sync_",
                    "e3: cannot use",
                    "no password of more than " + (password.length() - 1) + " bytes"));
            if (mariaDb) {
                expected.add("e2: read_only does not stop the events shop.sweep, so");
                assertThat(run.output())
                        .contains(
                                "ok: e1: it starts read-only",
                                "note: e2: nothing shows that it starts read-only",
                                "note: e2: read_only does not stop root.");
            }
            assertThat(String.join("\n", run.problems())).contains(expected).hasLineCount(expected.size());
            assertThat(run.output()).doesNotContain(password, reader);

            String sessionless =
                    consul.token(GuardedConsul.agentRules("bdr/shop", "east").replaceFirst("session_prefix.*", ""));
            assertThat(check(agent(consul, first, "e1", sessionless)).problems().getFirst())
                    .contains("no session", "403");
            assertThat(check(agent(consul, first, "e1", consul.token(""))).problems())
                    .singleElement()
                    .asString()
                    .contains("Permission denied");
        }
    }

    private static void awaitMaster(Database master, Database replica, Proxy one, Proxy two) {
        await().untilAsserted(() -> {
            assertThat(master.root().value("SELECT @@read_only"))
                    .as(() -> one.log() + two.log())
                    .isEqualTo("0");
            assertThat(replica.root().value("SELECT @@read_only")).isEqualTo("1");
            assertThat(master.root()
                            .rows("SHOW STATUS LIKE 'Rpl_semi_sync_%_clients'")
                            .getFirst())
                    .as(() -> one.log() + two.log())
                    .endsWith("1");
        });
    }

    /** Runs the SQL of each finding at the server that it names. */
    private static void mend(CheckRun run, Map<String, Database> servers) throws SQLException {
        Matcher finding =
                Pattern.compile("(?m)^\\w+: (e\\d): .*\n((?: {4}.*\n)+)").matcher(run.output());
        while (finding.find()) {
            servers.get(finding.group(1))
                    .server()
                    .execute(finding.group(2)
                            .replace("<password>", ProxyConfiguration.SERVICE_PASSWORD)
                            .lines()
                            .toArray(String[]::new));
        }
    }

    private static String document(Database first, Database second) {
        return """
                sites:
                  east:
                    servers:
                      e1: {master_weight: 2, switchover_delay: 0, address: %s}
                      e2: {master_weight: 1, switchover_delay: 0, address: %s}
                """.formatted(first.server().address(), second.server().address());
    }

    private static ProxyConfiguration agent(GuardedConsul consul, Database server, String name, String token) {
        return consul.followedBy(Proxy.on(server), "shop", token)
                .set("listen", null)
                .set("agent.server", name);
    }

    private CheckRun check(ProxyConfiguration configuration) {
        return CheckRun.of(configuration, directory);
    }
}
