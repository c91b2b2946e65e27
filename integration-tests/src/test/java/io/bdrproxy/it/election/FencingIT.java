package io.bdrproxy.it.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Thorough;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Agents, hosts and Consul that fail. Each scenario waits out a session. Times are printed, and not asserted. */
@Thorough
class FencingIT {
    private static final String EQUAL = "master_weight: 10";

    private static ElectedSite start(ServerKind kind) throws Exception {
        return ElectedSite.start(kind, true, EQUAL + ", master: true", EQUAL, EQUAL);
    }

    private static void measured(ServerKind kind, String what, long since) {
        System.out.println("MEASURED " + kind + " " + what + ": " + (System.nanoTime() - since) / 1_000_000 + " ms");
    }

    @EachKind
    void aMasterThatLosesConsulOrItsAgentOrItsHostIsReplaced(ServerKind kind) throws Exception {
        try (var site = start(kind);
                var intruders = Intruders.at(site)) {
            long cut = System.nanoTime();
            site.wires.get("e1").goDark();
            site.until("e1 is read-only", () -> !site.isWritable("e1"));
            measured(kind, "read-only after losing Consul", cut);
            assertThat(site.keys.mandate()).as("its session has not ended yet").contains("\"ACTIVE\",\"agent\":\"e1\"");
            if (kind == ServerKind.MARIADB) {
                // The fence closes such sessions too, so a login that it meets fails without a reason.
                Login boss = site.app().as("boss", ElectedSite.PASSWORD);
                site.until("the proxy gives the reason", () -> {
                    Throwable refusal = catchThrowable(() -> boss.execute("INSERT INTO t (tag) VALUES ('x')"));
                    return refusal.getMessage().contains("fenced");
                });
                assertThat(site.tags("e1")).doesNotContain("x");
            }
            String second = site.awaitSuccessorOf("e1");
            site.wires.get("e1").heal();
            site.awaitProtected(2);

            site.agents.get(second).process().signal("STOP");
            String third = site.awaitSuccessorOf(second);
            assertThat(site.isWritable(second)).isFalse();
            intruders.awaitProgress(site);
            site.agents.get(second).process().signal("CONT");
            site.awaitProtected(2);

            long lost = System.nanoTime();
            site.agents.get(third).process().signal("STOP");
            site.signal(third, "STOP");
            String fourth = site.awaitSuccessorOf(third);
            measured(kind, "host lost", lost);
            // It wakes as a writable master, with no agent.
            site.signal(third, "CONT");
            site.until("it is fenced", () -> !site.isWritable(third));
            site.agents.get(third).process().signal("CONT");
            intruders.assertAllAt(site, fourth);
        }
    }

    @EachKind
    void aBlipInConsulChangesNothingAndAnOutageFencesUntilItIsOver(ServerKind kind) throws Exception {
        HttpServer failing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        failing.createContext("/", exchange -> {
            exchange.sendResponseHeaders(500, -1);
            exchange.close();
        });
        failing.start();
        try (var site = start(kind);
                var intruders = Intruders.at(site)) {
            site.agents.get("e1").kill();
            site.agents.put(
                    "e1",
                    site.agent(
                            "e1",
                            true,
                            "http://127.0.0.1:" + site.wires.get("e1").port(),
                            "http://127.0.0.1:" + failing.getAddress().getPort(),
                            site.consul.address().toString()));
            site.until(
                    "the session is inherited",
                    () -> site.agents.get("e1").log().contains("earlier agent"));
            site.wires.get("e1").goDark();
            await().during(Duration.ofSeconds(9)).atMost(ElectedSite.PATIENCE).until(() -> site.isWritable("e1"));
            assertThat(site.agents.get("e1").log()).doesNotContain("fence");

            long killed = System.nanoTime();
            site.consul.kill();
            site.until("e1 is read-only", () -> !site.isWritable("e1"));
            measured(kind, "read-only after Consul was killed", killed);
            assertThat(site.app().rows("ADMIN SHOW BDR SERVERS").getFirst().getLast())
                    .contains("Consul at");
            site.consul.start();
            site.until("e1 takes writes again", () -> site.isWritable("e1"));
            site.awaitProtected(2);
            intruders.assertAllAt(site, "e1");
        } finally {
            failing.stop(0);
        }
    }

    @EachKind
    void anOldMasterThatRestartsWithNoAgentTakesNoWrite(ServerKind kind) throws Exception {
        try (var site = start(kind)) {
            site.agents.get("e1").kill();
            site.servers.get("e1").server().kill();
            site.servers.get("e1").server().start();
            assertThatThrownBy(() -> site.direct("e1").execute("INSERT INTO t (tag) VALUES ('direct')"))
                    .hasMessageContaining("read-only");
            if (kind == ServerKind.MYSQL) {
                assertThat(site.root("e1").value("SELECT @@super_read_only")).isEqualTo("1");
            }
            // As if its option file had said so.
            site.root("e1").execute("SET GLOBAL read_only = OFF");
            assertThatThrownBy(() -> site.app().execute("INSERT INTO t (tag) VALUES ('proxied')"))
                    .hasMessageContaining("has restarted");
            site.awaitSuccessorOf("e1");
            assertThat(site.isWritable("e1")).isFalse();
            assertThat(site.tags("e1")).isEmpty();
        }
    }
}
