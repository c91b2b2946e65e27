package io.bdrproxy.it.election;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.harness.Writers;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Masters that make way, or die. Times are printed, and not asserted. */
class HandoverIT {
    private static String weight(int weight) {
        return "master_weight: " + weight + ", switchover_delay: 1";
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void aWeightMovesTheMasterWithNoErrorAndACrashLosesNothing(ServerKind kind) throws Exception {
        try (var site = ElectedSite.start(kind, true, weight(30), weight(20), weight(10))) {
            for (int rows : new int[] {1, 3}) {
                String next = rows == 1 ? "e2" : "e1";
                var writers = new Writers(site.app(), rows);
                var privileged = new Intruders(List.of(site.app().as("boss", ElectedSite.PASSWORD)));
                try (writers;
                        privileged) {
                    writers.awaitProgress();
                    writers.longestWaitNanos.set(0);
                    site.document(weight(30), weight(rows == 1 ? 40 : 20), weight(10));
                    site.awaitMaster(next);
                    writers.awaitProgress();
                    privileged.assertAllAt(site, next);
                }
                System.out.println("MEASURED " + kind + " handover: longest wait "
                        + writers.longestWaitNanos.get() / 1_000_000 + " ms");
                assertThat(writers.errors).isEmpty();
                assertThat(Set.copyOf(site.tags(next))).containsAll(writers.acknowledged);
                site.awaitProtected(2);
                site.until(
                        "the document names " + next,
                        () -> site.keys.get("config").matches("(?s)# The shop.*" + next + ": \\{[^}]*master: true}.*"));
            }
            try (var intruders = Intruders.at(site)) {
                intruders.awaitProgress(site);
                long killed = System.nanoTime();
                site.servers.get("e1").server().kill();
                site.awaitMaster("e2");
                System.out.println(
                        "MEASURED " + kind + " database killed: " + (System.nanoTime() - killed) / 1_000_000 + " ms");
                assertThat(site.keys.mandate()).contains("e1 does not answer");
                intruders.assertAllAt(site, "e2");
            }
            assertThat(site.agents.get("e2").get("/metrics").body())
                    .contains("bdr_agent_master 1.0")
                    .containsPattern("bdr_agent_decisions_total\\{decision=\"promote\"} [23]");
        }
    }

    @Thorough
    @EachKind
    void byHandOnlyTheFlagMovesTheMaster(ServerKind kind) throws Exception {
        try (var site = ElectedSite.start(kind, false, "master: true", weight(50), weight(0));
                var intruders = Intruders.at(site)) {
            site.document("master: false", weight(50), "master: true");
            site.awaitMaster("e3");
            site.awaitProtected(2);

            site.servers.get("e3").server().kill();
            site.awaitReport("e2", "automaster is off");
            site.document("master: true", weight(50), "master: false");
            site.awaitMaster("e1");
            intruders.assertAllAt(site, "e1");
        }
    }

    @Thorough
    @EachKind
    void aSiteThatReplicatesIsAdoptedAndAgentsRestartWithNoError(ServerKind kind) throws Exception {
        try (var site = new ElectedSite(kind, 2)) {
            site.root("e1").execute("SET GLOBAL read_only = OFF");
            String change = kind == ServerKind.MYSQL
                    ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %d, SOURCE_USER = 'boss', SOURCE_PASSWORD = '%s', SOURCE_SSL = 1, SOURCE_AUTO_POSITION = 1"
                    : "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = 'boss', MASTER_PASSWORD = '%s', MASTER_USE_GTID = slave_pos";
            site.root("e2").execute(change.formatted(site.root("e1").port(), ElectedSite.PASSWORD), "START REPLICA");
            site.document("master: true", "master: false");
            site.startProxy(proxy -> {});
            site.proxy.awaitReady();
            site.createTable();
            var writers = new Writers(site.app(), 1);
            try (writers) {
                writers.awaitProgress();
                writers.longestWaitNanos.set(0);
                site.startAgents(true);
                site.awaitProtected(1);
                System.out.println("MEASURED " + kind + " adoption: longest wait "
                        + writers.longestWaitNanos.get() / 1_000_000 + " ms");

                site.agents.get("e1").kill();
                site.agents.get("e1").restart();
                site.until(
                        "the session is inherited",
                        () -> site.agents.get("e1").log().contains("earlier agent"));
                writers.awaitProgress();
                assertThat(site.keys.mandate()).contains("\"term\":1,", "adopted");
                assertThat(site.proxy.log()).doesNotContain("Switchover");

                assertThat(site.agents.get("e1").stop().exitCode()).isZero();
                site.awaitMaster("e2");
                writers.awaitProgress();
                site.agents.get("e1").restart();
                site.awaitProtected(1);
            }
            assertThat(site.keys.mandate())
                    .as("equal weights displace no master")
                    .contains("\"term\":2,");
            assertThat(writers.errors).isEmpty();
            assertThat(site.tags("e2")).containsExactlyInAnyOrderElementsOf(writers.acknowledged);
        }
    }

    @Thorough
    @EachKind
    void theHeaviestIsNotPromotedWhileItLagsOrOnceItHasStrayed(ServerKind kind) throws Exception {
        try (var site = ElectedSite.start(kind, true, weight(30), weight(20), weight(10));
                var intruders = new Intruders(List.of(site.app()))) {
            try (Connection blocker = site.root("e3").connect()) {
                io.bdrproxy.it.harness.Queries.execute(blocker, "LOCK TABLES shop.t READ");
                site.awaitReport("e3", "BEHIND");
                site.document(weight(30), weight(20), weight(99));
                site.awaitReport("e3", "\"lagSeconds\":7");
                assertThat(site.isWritable("e1")).isTrue();
                site.servers.get("e1").server().kill();
                site.until("e2 stands", () -> site.keys.mandate().contains("\"agent\":\"e2\""));
                site.document(weight(30), weight(20), weight(10));
            }
            site.awaitMaster("e2");
            site.awaitProtected(1);

            if (kind == ServerKind.MYSQL) {
                site.root("e3").execute("SET GLOBAL super_read_only = OFF");
            }
            site.root("e3").execute("CREATE DATABASE errant");
            site.awaitReport("e3", "transactions that the master lacks");
            site.document(weight(30), weight(20), weight(99));
            site.until("e2 goes on alone", () -> site.keys.mandate().contains("\"alone\":true"));
            intruders.assertAllAt(site, "e2");
            assertThat(site.app().rows("ADMIN SHOW BDR SERVERS").get(2)).contains("kept out", "99", "no");
        }
    }

    @Thorough
    @EachKind
    void linksFollowAFailoverAndShipNothingThatItCouldUndo(ServerKind kind) throws Exception {
        try (var site = ElectedSite.start(kind, true, weight(30), weight(20), weight(10));
                Database west = Database.start(kind, ElectedSite.options(2))) {
            String password = ProxyConfiguration.SERVICE_PASSWORD;
            west.server()
                    .execute(
                            "CREATE USER bdr IDENTIFIED BY '" + password + "'",
                            "GRANT ALL ON *.* TO bdr",
                            "CREATE DATABASE shop",
                            "CREATE TABLE shop.t (id BIGINT AUTO_INCREMENT PRIMARY KEY, tag VARCHAR(80))");
            site.proxy.close();
            site.startProxy(east -> east.set("links", List.of(MeshConfiguration.linkFrom("west", west))));
            try (Proxy westProxy = site.process(west, site.consul.address().toString())
                    .set("site", "west")
                    .set("backend.address", west.server().address().toString())
                    .set("links", List.of(Map.of("site", "east", "user", "bdr", "password", password)))
                    .start()) {
                site.proxy.awaitReady();
                var intruders = new Intruders(
                        List.of(site.app(), site.app(), westProxy.root().in("shop")));
                try (intruders) {
                    intruders.awaitProgress(site);
                    site.document(weight(30), weight(40), weight(10));
                    site.awaitMaster("e2");
                    site.awaitProtected(2);

                    // The master logs commits that no replica gets, and dies with them.
                    site.signal("e1", "STOP");
                    site.signal("e3", "STOP");
                    site.until("commits wait", () -> CutOffIT.waitingCommits(site, "e2") > 0);
                    site.signal("e1", "KILL");
                    site.servers.get("e2").server().kill();
                    site.signal("e3", "CONT");
                    site.awaitReport("e3", "e1 does not answer");
                    site.servers.get("e2").server().start();
                    site.servers.get("e1").server().start();
                    site.awaitMaster("e2");
                    site.awaitProtected(2);

                    site.servers.get("e2").server().kill();
                    site.awaitMaster("e1");
                    intruders.awaitProgress(site);
                }
                String rows = "SELECT id, tag FROM shop.t ORDER BY id";
                site.until(
                        "the sites are equal",
                        () -> west.root().rows(rows).equals(site.root("e1").rows(rows)));
                assertThat(Set.copyOf(site.tags("e1"))).containsAll(intruders.acknowledged);
            }
        }
    }

    @Thorough
    @EachKind
    void sessionsThatEndBeforeTheirTimeLoseNothing(ServerKind kind) throws Exception {
        try (var site = ElectedSite.start(kind, true, weight(30), weight(20))) {
            var writers = new Writers(site.app(), 1);
            try (writers) {
                writers.awaitProgress();
                String before = site.keys.mandate();
                site.keys.endSessions();
                site.until(
                        "there has been an election", () -> !site.keys.mandate().equals(before));
                site.awaitMaster("e1");
                site.awaitProtected(1);
                writers.awaitProgress();
            }
            assertThat(Set.copyOf(site.tags("e1"))).containsAll(writers.acknowledged);
        }
    }
}
