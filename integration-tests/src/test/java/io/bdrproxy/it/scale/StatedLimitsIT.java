package io.bdrproxy.it.scale;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.verify.VerifyRun;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The proxy's limits, from both sides. */
@Thorough
class StatedLimitsIT {
    private static final int LOGIN_PACKET = 256 << 10;
    private static final int ROUTINES = 1000;

    @Test
    void clientsLeaveTheProcessItsOwnDescriptors(@TempDir Path directory) throws Exception {
        Database database = Database.shared(Needs.anyKind());
        Login login = new Login(
                Loopback.HOST, Loopback.freePort(), "root", database.root().password(), "");
        Path settings = Proxy.on(database)
                .createServiceAccount()
                .set("listen", login.host() + ":" + login.port())
                .writeTo(directory);
        String run = Command.bdrProxy("run", "--config", settings.toString()).line();
        List<WireClient> clients = new ArrayList<>();
        try (Running proxy = Command.of("/bin/sh", "-c", "ulimit -n 400; exec " + run)
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .start()) {
            proxy.awaitUntil("it listens", () -> (proxy.out() + proxy.err()).contains("Listening on"));
            while (clients.size() < 100) {
                clients.add(WireClient.open(login, 0));
            }
            try (WireClient surplus = WireClient.dial(login, login.host())) {
                assertThat(surplus.read().error()).startsWith("1040").contains("100 clients", "ulimit -n");
            }
            assertThat(clients.getLast().code("ADMIN SHOW BDR ROLE")).isZero();
        } finally {
            for (WireClient client : clients) {
                client.close();
            }
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void aLoginsPacket(ServerKind kind) throws Exception {
        assertThat(answerToALoginOf(LOGIN_PACKET, kind).code()).isNotEqualTo(1835);
        assertThat(answerToALoginOf(LOGIN_PACKET + 1, kind).error())
                .startsWith("1835")
                .contains(Integer.toString(LOGIN_PACKET));
    }

    /** The last field, the plugin's name, is followed by padding. */
    private static Packet answerToALoginOf(int bytes, ServerKind kind) throws Exception {
        try (WireClient client = WireClient.dial(Proxy.shared(kind).root(), Loopback.HOST)) {
            client.read();
            byte[] login = ByteBuffer.allocate(bytes)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(1 | 1 << 9 | 1 << 15 | 1 << 19)
                    .put((byte) 45)
                    .put(new byte[23])
                    .put("root\0\0mysql_native_password\0".getBytes(US_ASCII))
                    .array();
            byte[] frames = client.frames(login, 1);
            // The header is enough for a refusal, and more would be answered by a reset.
            client.raw(bytes > LOGIN_PACKET ? Arrays.copyOf(frames, 100) : frames);
            return client.read();
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void theRoutinesThatACallReaches(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        try (Connection direct = Database.shared(kind).root().in(login.schema()).connect();
                Connection client = login.connect()) {
            var calls = new StringBuilder();
            for (int i = 1; i < ROUTINES; i++) {
                Queries.execute(direct, "CREATE PROCEDURE p" + i + "() SET @calls = @calls + 1");
                calls.append("CALL p").append(i).append("; ");
            }
            Queries.execute(
                    direct, "CREATE PROCEDURE most() BEGIN " + calls + "END", "CREATE PROCEDURE too_many() CALL most");
            Queries.execute(client, "ADMIN SET BDR ROLE PRIMARY", "SET @calls = 0", "CALL most");
            SQLException refusal = Queries.failure(client, "CALL too_many");
            assertThat(refusal.getErrorCode()).isEqualTo(8263);
            assertThat(refusal.getMessage()).contains(ROUTINES + " routines");
            assertThat(Queries.value(client, "SELECT @calls")).isEqualTo("999");
            Queries.execute(direct, "DROP DATABASE " + login.schema());
        }
    }

    @EachKind
    void theFoundRowsThatArePutBack(ServerKind kind) throws Exception {
        try (Connection client = Proxy.shared(kind).newSchema().connect()) {
            Map.of(999_999, "999999", 1_000_000, "1")
                    .forEach((rows, expected) ->
                            assertThat(foundAfterUse(client, rows)).isEqualTo(expected));
        }
    }

    private static String foundAfterUse(Connection client, int rows) {
        try {
            Queries.execute(
                    client, "SELECT SQL_CALC_FOUND_ROWS n FROM " + VerifyRun.numbers(rows) + " LIMIT 1", "USE mysql");
            return Queries.value(client, "SELECT FOUND_ROWS()");
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    @Test
    void aCommandThatMustBeSeenWhole() throws Exception {
        try (Proxy proxy = Proxy.on(Database.shared(Needs.anyKind()))
                        .environment("BDR_JAVA_OPTS", Command.QUICK_START + " -Xmx64m")
                        .start();
                WireClient bystander = WireClient.open(proxy.newSchema(), 0)) {
            Login login = proxy.newSchema();
            for (String template : List.of("DO '%s'", "CREATE TABLE t%2$d (a INT) /* %1$s */")) {
                IntFunction<String> statement = megabytes -> template.formatted("x".repeat(megabytes << 20), megabytes);
                assertThat(send(proxy, login, statement.apply(4))).isEmpty();
                // Within the budget, but its copies on the heap may not fit.
                assertThat(send(proxy, login, statement.apply(26))).matches("|1153.*");
                assertThat(send(proxy, login, statement.apply(33))).startsWith("1153");
                assertThat(bystander.value("SELECT 1")).isEqualTo("1");
            }
        }
    }

    private static String send(Proxy proxy, Login login, String statement) throws IOException {
        try (WireClient client = WireClient.open(login, WireClient.MULTI_STATEMENTS)) {
            client.command(client.query(statement));
            return client.read().error();
        } catch (IOException closedWhileSending) {
            proxy.process().awaitUntil("it has said why", () -> proxy.log().contains("packet_too_large"));
            return "1153";
        }
    }

    @Test
    void aRowThatDoesNotFitALinksHeapWaitsForALargerOne() throws Exception {
        try (Mesh mesh = Mesh.of(Needs.anyKind(), 2)
                .patience(Duration.ofMinutes(2))
                .process("west", west -> west.environment("BDR_JAVA_OPTS", Command.QUICK_START + " -Xmx96m"))
                .start()) {
            String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)");
            mesh.east().direct().in(schema).execute("INSERT INTO t VALUES (1, REPEAT('x', 8e6))");
            mesh.awaitEqual(schema);

            mesh.east().direct().in(schema).execute("INSERT INTO t VALUES (2, REPEAT('x', 50e6))");
            mesh.west().awaitStopped("east", "raise -Xmx in BDR_JAVA_OPTS");
            assertThat(mesh.west().in(schema).value("SELECT COUNT(*) FROM t")).isEqualTo("1");

            mesh.west().configuration().environment("BDR_JAVA_OPTS", Command.QUICK_START + " -Xmx600m");
            mesh.west().proxy().restart();
            mesh.awaitEqual(schema);
        }
    }
}
