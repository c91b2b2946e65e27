package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Metrics;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** One proxy with {@code -Dbdr.scale.connections} (10,000) sessions, which all move to a new master. */
@Tag("campaign")
class ManyConnectionsIT {
    private static final int CONNECTIONS = Integer.getInteger("bdr.scale.connections", 10_000);
    private static final int MOST_KILOBYTES_EACH = 16;

    private final List<WireClient> clients = new ArrayList<>();
    private final List<Integer> statements = new ArrayList<>();

    @EachKind
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void costsGrowNoFasterThanTheConnections(ServerKind kind) throws Exception {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        if (system.getMaxFileDescriptorCount() < 2L * CONNECTIONS + 400) {
            throw Needs.missing("Raise ulimit -Hn to " + (2 * CONNECTIONS + 400) + ", or lower bdr.scale.connections.");
        }
        ServerOptions roomy = ServerOptions.DEFAULT.with(
                "--max-connections=" + (CONNECTIONS + 100),
                "--thread-handling=" + (kind == ServerKind.MARIADB ? "pool-of-threads" : "one-thread-per-connection"));
        ReplicatedPair pair = ReplicatedPair.own(kind, roomy, roomy);
        Login application = pair.master().newUser();
        try (Database first = pair.master();
                Database second = pair.replica();
                DnsServer dns = pair.dns();
                Proxy proxy = pair.proxy()
                        .set("dns.servers", dns.setting())
                        .set(
                                "accounts",
                                List.of(Map.of("user", application.user(), "password", application.password())))
                        .environment("BDR_JAVA_OPTS", Footprint.JAVA_OPTIONS)
                        .start()) {
            var costs = new Costs(List.of(first, second), List.of(proxy));
            Footprint idle = Footprint.of(proxy);
            System.out.println(kind + " with no connection: " + idle);
            for (int size : List.of(CONNECTIONS / 10, CONNECTIONS)) {
                System.out.println(kind + " with " + size + " connections");
                costs.linear("Log in, and prepare a statement", () -> growTo(size, application.through(proxy)));
                costs.linear("Execute it on each", this::useEach);
                assertLean(Footprint.of(proxy), idle);
                costs.linear("Switch over, and execute it on each", () -> switchOver(pair, proxy));
                assertLean(Footprint.of(proxy), idle);
                pair.rejoin();
            }
            closeClients();
            proxy.process().awaitUntil("the sessions have ended", () -> Metrics.of(proxy, "bdr_sessions") == 0);
            assertLean(Footprint.of(proxy), idle);
            costs.assertInProportion();
        } finally {
            closeClients();
        }
    }

    private void growTo(int size, Login login) throws IOException {
        while (clients.size() < size) {
            WireClient client = WireClient.open(login, WireClient.DEPRECATE_EOF);
            ask(client, client.query("SET @own = 'session " + clients.size() + "'"), 1);
            statements.add((int) ask(client, WireClient.prepareCommand("SELECT @own"), 2)
                    .getFirst()
                    .number(1, 4));
            clients.add(client);
        }
    }

    private void useEach() throws IOException {
        for (int i = 0; i < clients.size(); i++) {
            WireClient client = clients.get(i);
            assertThat(ask(client, client.execution(statements.get(i)), 4)
                            .get(2)
                            .text())
                    .endsWith("session " + i);
        }
    }

    /** The client's own way to find a reply's end makes the server add up the counters of all its sessions. */
    private static List<Packet> ask(WireClient client, byte[] command, int packets) throws IOException {
        client.command(command);
        List<Packet> reply = new ArrayList<>();
        while (reply.size() < packets) {
            reply.add(client.read());
            assertThat(reply.getLast().error()).isEmpty();
        }
        return reply;
    }

    private void switchOver(ReplicatedPair pair, Proxy proxy) throws Exception {
        double before = Metrics.of(proxy, "bdr_switchovers_total");
        pair.switchOver();
        proxy.process().awaitUntil("it has switched", () -> Metrics.of(proxy, "bdr_switchovers_total") > before);
        useEach();
        System.out.printf("Writes paused for %.2f s%n", Metrics.of(proxy, "bdr_last_switchover_pause_seconds"));
        assertThat(Metrics.of(proxy, "bdr_switchover_sessions_closed_total")).isZero();
        assertThat(Integer.parseInt(pair.replica().root().value("SELECT COUNT(*) FROM information_schema.PROCESSLIST")))
                .isGreaterThan(clients.size());
    }

    private void assertLean(Footprint now, Footprint idle) {
        System.out.println(now + "\n" + now.growthSince(idle));
        assertThat(now.get(Gauge.DESCRIPTORS) - idle.get(Gauge.DESCRIPTORS)).isLessThan(2L * clients.size() + 20);
        assertThat(now.get(Gauge.THREADS) - idle.get(Gauge.THREADS)).isLessThan(20);
        long kilobytes = now.get(Gauge.HEAP) + now.get(Gauge.DIRECT) - idle.get(Gauge.HEAP) - idle.get(Gauge.DIRECT);
        assertThat(kilobytes).isLessThan((long) MOST_KILOBYTES_EACH * clients.size() + 16 * 1024);
    }

    private void closeClients() throws IOException {
        for (WireClient client : clients) {
            client.close();
        }
        clients.clear();
    }
}
