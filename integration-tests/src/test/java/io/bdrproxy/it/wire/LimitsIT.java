package io.bdrproxy.it.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A client that misbehaves gets a clear end, and nobody else notices. */
class LimitsIT {
    @Test
    void aSilentOrSlowLoginEndsAtItsDeadline() throws Exception {
        try (Proxy proxy = Proxy.on(Database.shared(Needs.anyKind()))
                        .set("limits.login_timeout", "2s")
                        .start();
                WireClient bystander = WireClient.open(proxy.root(), 0);
                WireClient silent = WireClient.dial(proxy.root(), "127.0.0.1");
                WireClient slow = WireClient.dial(proxy.root(), "127.0.0.1")) {
            slow.raw(new byte[] {100, 0, 0, 1, 5});
            for (WireClient client : List.of(silent, slow)) {
                client.read();
                assertThat(client.read().error()).startsWith("1159").contains("limits.login_timeout");
                assertThat(client.isClosedByPeer()).isTrue();
            }
            assertThat(bystander.value("SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void oneConnectionTooManyIsToldSo() throws Exception {
        try (Proxy proxy = Proxy.on(Database.shared(Needs.anyKind()))
                        .set("limits.max_connections", 2)
                        .start();
                WireClient first = WireClient.open(proxy.root(), 0)) {
            try (WireClient second = WireClient.open(proxy.root(), 0)) {
                assertThat(greeting(proxy).error()).startsWith("1040").contains("limits.max_connections");
                assertThat(second.value("SELECT 2")).isEqualTo("2");
            }
            await().until(() -> !greeting(proxy).isError());
            assertThat(first.value("SELECT 1")).isEqualTo("1");
        }
    }

    private static Packet greeting(Proxy proxy) throws IOException {
        try (WireClient client = WireClient.dial(proxy.root(), "127.0.0.1")) {
            return client.read();
        }
    }

    @EachKind
    void aMalformedPacketEndsOnlyItsOwnSession(ServerKind kind) throws Exception {
        Login root = Proxy.shared(kind).root();
        try (WireClient bystander = WireClient.open(root, 0)) {
            for (byte[] handshake : List.of(
                    new byte[] {-1, -1, -1, 1}, new byte[] {1, 0, 0, 1, 0}, new byte[] {4, 0, 0, 7, 0, 2, 0, 0})) {
                try (WireClient client = WireClient.dial(root, "127.0.0.1")) {
                    client.read();
                    expectMalformed(client, handshake);
                }
            }
            for (byte[] command : List.of(
                    new byte[] {1, 0, 0, 3, 0x0E}, new byte[] {2, 0, 0, 0, 0x19, 1}, new byte[] {3, 0, 0, 0, 0x11, 0, 9
                    })) {
                try (WireClient client = WireClient.open(root, 0)) {
                    expectMalformed(client, command);
                }
            }
            assertThat(bystander.value("SELECT 1")).isEqualTo("1");
        }
    }

    private static void expectMalformed(WireClient client, byte[] bytes) throws IOException {
        client.raw(bytes);
        assertThat(client.read().error()).startsWith("1835").contains("malformed packet from the client");
        assertThat(client.isClosedByPeer()).isTrue();
    }

    @EachKind
    void aClientThatDiesUnreadLosesItsLocks(ServerKind kind) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        Login login = proxy.database().newSchema();
        login.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        try (WireClient other = WireClient.open(login, 0)) {
            for (String lead : List.of("", "DROP TEMPORARY TABLE IF EXISTS none_such; ")) {
                try (WireClient dying = WireClient.open(login.through(proxy), WireClient.MULTI_STATEMENTS)) {
                    dying.execute("BEGIN", "SELECT * FROM t FOR UPDATE");
                    dying.command(dying.query(lead + rows(200)));
                    awaitBlockedOnWriting(other, dying);
                    assertThat(other.code("SELECT * FROM t FOR UPDATE NOWAIT")).isNotZero();
                }
                await().until(() -> other.code("SELECT * FROM t FOR UPDATE NOWAIT") == 0);
            }
        }
    }

    @Costly(ServerKind.MYSQL)
    @EachKind
    void aGigabyteToAStalledReaderFitsInLittleMemory(ServerKind kind) throws Exception {
        Database database = Database.shared(kind);
        try (Proxy proxy = Proxy.on(database)
                        .environment("BDR_JAVA_OPTS", "-Xmx48m -XX:MaxDirectMemorySize=32m")
                        .start();
                WireClient slow = WireClient.open(proxy.root(), WireClient.DEPRECATE_EOF);
                WireClient other = WireClient.open(proxy.root(), WireClient.MULTI_STATEMENTS)) {
            slow.command(slow.query(rows(1000)));
            awaitBlockedOnWriting(other, slow);
            await().during(Duration.ofSeconds(3))
                    .until(() -> other.value("SELECT 1").equals("1"));
            long bytes = 0;
            for (Packet packet = slow.read(); packet.marker() != 0xFE; packet = slow.read()) {
                bytes += packet.sequence() > 2 || bytes > 0 ? packet.payload().length - 4 : 0;
            }
            assertThat(bytes).isEqualTo(1000L << 20);

            try (WireClient greedy = WireClient.open(proxy.root(), WireClient.MULTI_STATEMENTS)) {
                greedy.raw(new Bytes()
                        .number(WireClient.FULL, 3)
                        .zeros(1)
                        .text("\3DO '")
                        .zeros(WireClient.FULL - 5)
                        .toArray());
                greedy.raw(new Bytes()
                        .number(WireClient.FULL, 3)
                        .number(1, 1)
                        .zeros(WireClient.FULL)
                        .toArray());
                assertThat(greedy.read().error()).startsWith("1153");
            } catch (IOException closedWhileSending) {
                await().until(() -> proxy.log().contains("packet_too_large"));
            }
            assertThat(other.value("SELECT 2")).isEqualTo("2");
        }
    }

    /** So many rows of one megabyte. */
    private static String rows(int count) {
        return "WITH RECURSIVE n AS (SELECT 1 i UNION ALL SELECT i + 1 FROM n WHERE i < " + count + ")"
                + " SELECT REPEAT('x', 1048576) FROM n";
    }

    private static void awaitBlockedOnWriting(WireClient observer, WireClient client) {
        String state = "SELECT CONCAT(state) FROM information_schema.PROCESSLIST WHERE id = " + client.connectionId();
        await().during(Duration.ofMillis(300))
                .until(() -> observer.value(state).matches("Writing to net|Sending to client"));
    }
}
