package io.bdrproxy.it.scale;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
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
import java.io.ByteArrayOutputStream;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The proxy's limits, from both sides. */
@Thorough
class StatedLimitsIT {
    private static final int LOGIN_PACKET = 256 << 10;
    private static final int LOGIN_STEPS = 100;
    private static final int FULL_FRAME = 0xFFFFFF;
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

    @Test
    void aLoginsSteps() throws Exception {
        try (WireClient client = WireClient.dial(Proxy.shared(Needs.anyKind()).root(), Loopback.HOST)) {
            client.read();
            var steps = new ByteArrayOutputStream();
            steps.writeBytes(client.frames(loginOf(100), 1));
            for (int step = 0; step <= LOGIN_STEPS; step++) {
                steps.writeBytes(client.frames(new byte[20], step + 2));
            }
            client.raw(steps.toByteArray());
            assertThat(client.read().error()).startsWith("1835").contains(LOGIN_STEPS + " steps");
        }
    }

    private static Packet answerToALoginOf(int bytes, ServerKind kind) throws Exception {
        try (WireClient client = WireClient.dial(Proxy.shared(kind).root(), Loopback.HOST)) {
            client.read();
            byte[] frames = client.frames(loginOf(bytes), 1);
            // The header is enough for a refusal, and more would be answered by a reset.
            client.raw(bytes > LOGIN_PACKET ? Arrays.copyOf(frames, 100) : frames);
            return client.read();
        }
    }

    /** The last field, the plugin's name, is followed by padding. */
    private static byte[] loginOf(int bytes) {
        return ByteBuffer.allocate(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(1 | 1 << 9 | 1 << 15 | 1 << 19)
                .put((byte) 45)
                .put(new byte[23])
                .put("root\0\0mysql_native_password\0".getBytes(US_ASCII))
                .array();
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

    @Test
    @Tag("campaign")
    void theLargestCommand() throws Exception {
        try (Database server = Database.start(Needs.anyKind(), ServerOptions.DEFAULT.with("--max-allowed-packet=1G"));
                Proxy proxy =
                        Proxy.on(server).environment("BDR_JAVA_OPTS", "-Xmx4g").start()) {
            try (WireClient client = WireClient.open(proxy.root(), WireClient.MULTI_STATEMENTS)) {
                sendSpaces(client, 63);
                assertThat(client.read().error()).isEmpty();
            }
            try (WireClient client = WireClient.open(proxy.root(), WireClient.MULTI_STATEMENTS)) {
                sendSpaces(client, 65);
            } catch (IOException closedWhileSending) {
                // The log says why.
            }
            proxy.process().awaitUntil("it has said why", () -> proxy.log().contains("larger than 1 GB"));
            assertThat(proxy.root().value("SELECT 1")).isEqualTo("1");
        }
    }

    /** A statement that fills so many frames. */
    private static void sendSpaces(WireClient client, int frames) throws IOException {
        byte[] frame = ("head\3DO 1" + " ".repeat(FULL_FRAME - 5)).getBytes(US_ASCII);
        for (int number = 0; number < frames; number++) {
            ByteBuffer.wrap(frame).putInt(FULL_FRAME << 8 | number);
            client.raw(frame);
            Arrays.fill(frame, (byte) ' ');
        }
        client.raw(new byte[] {0, 0, 0, (byte) frames});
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
