package io.bdrproxy.it.switchover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.wire.Bytes;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
import java.io.EOFException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** What a session takes along, and what makes it stay behind. */
class MoveIT {
    /** Sixteen log in at a time, so moving them all takes longer than a command may wait. */
    @EachKind
    @Costly(ServerKind.MARIADB)
    void aLongQueueClosesNoIdleSessionAndLetsACommandPass(ServerKind kind) throws Exception {
        List<WireClient> clients = new ArrayList<>();
        try (Shop shop = Shop.open(kind, "5s")) {
            Login successor = shop.successor();
            try {
                while (clients.size() < 112) {
                    clients.add(shop.connect("SET @own = " + clients.size()));
                }
                successor.execute("SET GLOBAL init_connect = 'DO SLEEP(1)'");
                shop.pair().switchOver();
                String moving = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = '"
                        + shop.app().user() + "'";
                await().until(() -> Integer.parseInt(successor.value(moving)) > 16);

                // The queue's order is unknown. Of sixteen, some are almost surely too far back to move in time
                // unaided.
                List<WireClient> asking = clients.subList(0, 16);
                for (WireClient client : asking) {
                    client.command(client.query("DO 1"));
                }
                for (WireClient client : asking) {
                    assertThat(client.read().error()).isEmpty();
                }
                await().until(() -> Integer.parseInt(successor.value(moving)) == clients.size());
                for (int i = 0; i < clients.size(); i++) {
                    assertThat(clients.get(i).value("SELECT @own")).isEqualTo(Integer.toString(i));
                }
            } finally {
                successor.execute("SET GLOBAL init_connect = ''");
                for (WireClient client : clients) {
                    client.close();
                }
            }
        }
    }

    private static final String STATE = "SELECT DATABASE(), @@time_zone, @@sql_mode, @@character_set_client,"
            + " @@collation_connection, @@autocommit, @@max_sort_length, @@sql_select_limit, CURRENT_ROLE(), LAST_INSERT_ID(),"
            + " YEAR(NOW()) = 2001";
    private static final String VARIABLES =
            "SELECT @i, @u, @d, @f, @n, HEX(@s), COLLATION(@s), HEX(@b), @d / 3, @f / 3, -@i";

    private static String rows(WireClient client, String sql) throws IOException {
        List<Packet> reply = client.run(sql);
        assertThat(reply.getLast().error()).isEmpty();
        return reply.get(reply.size() - 2).text();
    }

    /** The error's code for a command with none pipelined behind it, which is the only kind that is sent again. */
    private static int alone(WireClient client, String sql) throws IOException {
        client.command(client.query(sql));
        Packet packet = client.read();
        // The OK of an earlier statement in the packet announces more.
        return packet.isError() ? packet.code() : client.read().code();
    }

    private static String lastRow(List<Packet> reply) {
        assertThat(reply.getLast().error()).isEmpty();
        return reply.get(reply.size() - 2).text();
    }

    @EachKind
    void aSessionKeepsItsStateThroughTwoMoves(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(
                kind,
                "15s",
                "CREATE PROCEDURE tune() SET max_sort_length = 77, time_zone = '+03:00', @by_routine = 5")) {
            String role = shop.app().user() + "_role";
            shop.pair()
                    .master()
                    .server()
                    .execute(
                            "CREATE ROLE " + role,
                            "GRANT " + role + " TO " + shop.app().user());
            String insert = "INSERT INTO t (tag) VALUES ('first')";
            try (WireClient plain =
                            shop.connect("SET NAMES latin1; SET sql_mode = 'ANSI_QUOTES'", "SET ROLE " + role, insert);
                    WireClient computed = shop.connect(
                            "SET @zone = '+01:00'",
                            "SET time_zone = @zone, sql_select_limit = 3, timestamp = 1000000000",
                            "SELECT -7, CAST(7 AS UNSIGNED), 1.50, 1e0 / 3, NULL, CONVERT('é' USING latin1), 0x00FF INTO @i, @u, @d, @f, @n, @s, @b",
                            "SET autocommit = 0");
                    WireClient called =
                            shop.connect("SET ROLE " + role, insert, "CALL tune", "USE information_schema");
                    WireClient reset = shop.connect("SET ROLE " + role, "SET time_zone = '+02:00'");
                    WireClient changed = shop.connect()) {
                reset.exchange(new byte[] {0x1F});
                assertThat(changed.changeUser(shop.app().in("")).error()).isEmpty();
                String schema = "SELECT COALESCE(DATABASE(), 'none')";
                assertThat(changed.value(schema)).isEqualTo("none");
                String afterReset = rows(reset, STATE);
                int early = plain.prepare("SELECT CONCAT(\"tag\", ?) FROM t LIMIT 1");
                plain.exchange(plain.execution(early, false, true, "!".getBytes(UTF_8)));
                plain.execute("SET @q = 'SELECT COUNT(\"id\") > 0 FROM t'", "PREPARE named FROM @q", "SET @q = NULL");
                plain.execute("CREATE TEMPORARY TABLE w (a INT)", "DROP TEMPORARY TABLE w", "USE information_schema");
                List<String> before = List.of(
                        rows(plain, STATE), rows(computed, STATE), rows(computed, VARIABLES), rows(called, STATE));

                for (int number = 1; number <= 2; number++) {
                    shop.pair().switchOver();
                    assertThat(shop.watched().awaitSwitchover(number))
                            .as(shop.watched().proxy().log())
                            .contains("moved: 5, closed: 0");
                    assertThat(changed.value(schema)).isEqualTo("none");
                    assertThat(rows(reset, STATE)).isEqualTo(afterReset);
                    assertThat(List.of(
                                    rows(plain, STATE),
                                    rows(computed, STATE),
                                    rows(computed, VARIABLES),
                                    rows(called, STATE)))
                            .isEqualTo(before);
                    assertThat(called.value("SELECT NOW(6)")).isNotEqualTo(called.value("SELECT NOW(6)"));
                    assertThat(called.value("SELECT @by_routine")).isEqualTo("5");
                    assertThat(plain.value("SELECT @n := @n + 1 FROM (SELECT @n := 0) first"))
                            .isEqualTo("1");
                    assertThat(plain.value("SELECT @@server_id"))
                            .isEqualTo(shop.successor().value("SELECT @@server_id"));
                    int late = plain.prepare("SELECT 'late'");
                    assertThat(late).isGreaterThan(early);
                    assertThat(lastRow(plain.exchange(plain.execution(late)))).endsWith("late");
                    assertThat(lastRow(plain.exchange(plain.execution(early, false, false, "?".getBytes(UTF_8)))))
                            .endsWith("first?");
                    assertThat(plain.value("EXECUTE named")).isEqualTo("1");
                    shop.pair().rejoin();
                }
            }
        }
    }

    @EachKind
    void whatCannotBeRebuiltIsClosedAndNoSessionStaysOnTheOldServer(ServerKind kind) throws Exception {
        List<WireClient> doomed = new ArrayList<>();
        try (Shop shop = Shop.open(
                        kind,
                        "15s",
                        "INSERT INTO t (tag) VALUES ('a'), ('b')",
                        "CREATE PROCEDURE locks() DO GET_LOCK('by_routine', 0)",
                        "CREATE PROCEDURE fails() BEGIN START TRANSACTION; INSERT INTO t (tag) VALUES ('half'); SIGNAL SQLSTATE '45000'; END",
                        "CREATE PROCEDURE makes() CREATE TEMPORARY TABLE w (a INT)");
                WireClient released = shop.connect(
                        "DO GET_LOCK('once', 0)", "DO RELEASE_LOCK('once')", "LOCK TABLES t READ", "UNLOCK TABLES");
                WireClient counting = shop.connect("SELECT SQL_CALC_FOUND_ROWS * FROM t LIMIT 1")) {
            for (String sql : List.of(
                    "CREATE TEMPORARY TABLE t (a INT)",
                    "DO GET_LOCK('mine', 0)",
                    "CALL locks",
                    "CALL makes",
                    "HANDLER t OPEN")) {
                doomed.add(shop.connect(sql));
            }
            doomed.add(WireClient.open(shop.stranger(), 0));
            WireClient failed = shop.connect();
            doomed.add(failed);
            // No marker follows, and the error does not say that a transaction is open.
            failed.command(failed.query("CALL fails"));
            assertThat(failed.read().code()).isEqualTo(1644);
            WireClient cursor = shop.connect();
            doomed.add(cursor);
            cursor.exchange(cursor.execution(cursor.prepare("SELECT id FROM t"), true, true));

            shop.pair()
                    .master()
                    .server()
                    .execute("GRANT REPLICATION SLAVE ON *.* TO " + shop.app().user());
            WireClient stream = shop.connect(
                    "SET @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32', @mariadb_slave_capability = 4");
            doomed.add(stream);
            stream.command(new Bytes()
                    .number(0x12, 1)
                    .number(4, 4)
                    .zeros(2)
                    .number(99, 4)
                    .toArray());
            assertThat(stream.read().error()).isEmpty();

            shop.pair().switchOver();
            assertThat(shop.watched().awaitSwitchover(1)).contains("moved: 2, closed: 9");
            assertThatThrownBy(stream::readToMarker).isInstanceOf(EOFException.class);
            for (WireClient client : doomed) {
                assertThat(client.isClosedByPeer()).isTrue();
            }
            assertThat(released.value("SELECT @@read_only + 0")).isEqualTo("0");
            counting.command(counting.query("SELECT FOUND_ROWS()"));
            assertThat(counting.read().error()).contains("could not carry FOUND_ROWS()");
            await().until(() -> shop.pair()
                    .master()
                    .root()
                    .value(
                            "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE (user LIKE 'user%' OR user = 'bdr')"
                                    // A server sees that a binlog stream has been closed only when it next has an event
                                    // for it.
                                    + " AND command <> 'Binlog Dump'")
                    .equals("0"));
        } finally {
            for (WireClient client : doomed) {
                client.close();
            }
        }
    }

    @Costly(ServerKind.MYSQL)
    @EachKind
    void afterACrashIdleSessionsGoOnAndNoneGetsAWrongAnswer(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "15s", "CREATE PROCEDURE p() SET @r = 1");
                WireClient idle = shop.connect("SET time_zone = '+05:00', @a = 'kept'", "PREPARE s FROM 'SELECT 8'");
                WireClient inserted = shop.connect("INSERT INTO t (tag) VALUES ('before')");
                WireClient asksForId = shop.connect("INSERT INTO t (tag) VALUES ('before too')");
                WireClient open = shop.connect("BEGIN", "INSERT INTO t (tag) VALUES ('uncommitted')");
                WireClient called = shop.connect("CALL p");
                WireClient inFlight = shop.connect()) {
            inFlight.command(inFlight.query("INSERT INTO t (tag) SELECT 'in flight' FROM (SELECT SLEEP(30)) s"));
            await().until(() -> !shop.pair()
                    .master()
                    .root()
                    .value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE state = 'User sleep'")
                    .equals("0"));
            shop.pair().killMaster();
            assertThat(inFlight.isClosedByPeer()).isTrue();
            // A command that the proxy reads before the close of its own session's backend is in flight too.
            await().until(() -> shop.watched().proxy().get("/readyz").statusCode() == 503);
            idle.command(idle.query("SELECT CONCAT(@@time_zone, @a)"));
            shop.pair().promote();
            shop.pair().moveName();

            assertThat(lastRow(idle.exchange())).endsWith("+05:00kept");
            assertThat(idle.value("EXECUTE s")).isEqualTo("8");
            inserted.execute("INSERT INTO t (tag) VALUES ('after')");
            assertThat(inserted.value("SELECT tag FROM t WHERE id = LAST_INSERT_ID()"))
                    .isEqualTo("after");
            asksForId.command(asksForId.query("SELECT LAST_INSERT_ID()"));
            assertThat(asksForId.read().error()).contains("could not carry LAST_INSERT_ID()");
            open.command(open.query("COMMIT"));
            assertThat(open.read().error()).startsWith("1213 #40001");
            assertThat(open.value("SELECT 1")).isEqualTo("1");
            assertThat(called.isClosedByPeer()).isTrue();
            assertThat(shop.tagsOnSuccessor()).contains("after").doesNotContain("uncommitted", "in flight");
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void aTransactionCommitsBeforeTheCheckOrFailsWhole(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "15s");
                WireClient quick = shop.connect("BEGIN", "INSERT INTO t (tag) VALUES ('quick')");
                WireClient slow = shop.connect("BEGIN", "INSERT INTO t (tag) VALUES ('slow')");
                WireClient pinging = shop.connect("SET autocommit = 0", "INSERT INTO t (tag) VALUES ('pinging')")) {
            // The old server stays writable and goes on replicating, so only the proxy keeps late commits out.
            shop.pair().setReadOnly(shop.pair().replica(), false);
            shop.pair().moveName();
            shop.watched().awaitState("finishing");
            quick.execute("COMMIT");
            assertThat(shop.watched().awaitSwitchover(1)).contains("left behind: none");

            slow.raw(new Bytes()
                    .add(slow.frames(slow.query("INSERT INTO t (tag) VALUES ('slow too')"), 0))
                    .add(slow.frames(slow.query("COMMIT"), 0))
                    .toArray());
            assertThat(List.of(slow.read().code(), slow.read().code())).containsExactly(1213, 1213);
            pinging.command(new byte[] {0x0E});
            assertThat(pinging.read().code()).isEqualTo(1213);
            pinging.execute("INSERT INTO t (tag) VALUES ('again')", "COMMIT");
            assertThat(shop.tagsOnSuccessor()).containsExactlyInAnyOrder("quick", "again");
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void aKillReachesItsSessionAndNeverAStranger(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "15s");
                WireClient moved = shop.connect();
                WireClient closed = WireClient.open(shop.stranger(), 0);
                Connection jdbc = shop.app().connect(Driver.MYSQL)) {
            WireClient gone = shop.connect();
            gone.close();
            await().until(() -> shop.watched().metric("bdr_sessions") == 3);
            shop.pair().switchOver();
            shop.watched().awaitSwitchover(1);

            try (Statement statement = jdbc.createStatement()) {
                statement.setQueryTimeout(1);
                assertThatThrownBy(() -> statement.execute(
                                "SELECT BENCHMARK(2000000000, SHA2('a', 512)) FROM (SELECT 1 UNION SELECT 2) s"))
                        .isInstanceOf(SQLTimeoutException.class);
            }
            assertThat(Queries.value(jdbc, "SELECT 1")).isEqualTo("1");
            try (WireClient killer = shop.connect()) {
                assertThat(killer.run("KILL " + closed.connectionId()).getLast().error())
                        .startsWith("1094")
                        .endsWith(": 0");
                assertThat(killer.run("KILL " + gone.connectionId()).getLast().error())
                        .endsWith(": 0");
                killer.execute("KILL CONNECTION " + moved.connectionId());
                await().until(() ->
                        shop.watched().metric("bdr_sessions_closed_total{by=\"backend\",cause=\"backend_closed\"}")
                                == 1);
                assertThat(shop.watched().metric("bdr_sessions")).isEqualTo(2);
            }
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void everyWaitEnds(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "3s");
                WireClient writer = shop.connect()) {
            shop.pair()
                    .master()
                    .server()
                    .execute("GRANT FILE ON *.* TO " + shop.app().user());
            try (WireClient exporter = shop.connect("BEGIN")) {
                assertThat(alone(exporter, "SELECT 1 INTO OUTFILE '/forbidden'"))
                        .isEqualTo(1290);
            }

            String insert = "INSERT INTO t (tag) VALUES ('never')";
            // No name moves, so after the hold the server is simply a replica, with its own error.
            shop.pair().demote();
            assertThat(alone(writer, insert)).isEqualTo(1290);
            assertThat(shop.watched().backend()).containsEntry("STATE", "open");
            assertThat(alone(writer, insert)).isEqualTo(1290);
            shop.pair().setReadOnly(shop.pair().master(), false);
            await().until(() -> shop.watched().backend().get("DETAIL").contains("takes writes"));

            shop.pair().killMaster();
            await().until(() -> shop.watched().proxy().get("/readyz").statusCode() == 503);
            writer.command(writer.query(insert));
            try (WireClient late = WireClient.dial(shop.app(), "127.0.0.1")) {
                assertThat(late.read().error()).startsWith("1158").contains("3000 ms");
            }
            assertThat(writer.read().error()).startsWith("1158").contains("has not sent this command");
        }
    }

    @Costly(ServerKind.MYSQL)
    @EachKind
    void onlyASingleWriteIsSentAgain(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(
                        kind, "30s", "CREATE PROCEDURE p() SQL SECURITY INVOKER INSERT INTO t (tag) VALUES ('call')");
                WireClient client = shop.connect();
                WireClient writer = shop.connect();
                WireClient caller = shop.connect("BEGIN");
                WireClient stranger = WireClient.open(shop.stranger(), 0)) {
            String insert = "INSERT INTO t (tag) VALUES ('once')";

            shop.pair().demote();
            writer.command(writer.query(insert));
            shop.watched().awaitState("demoted");
            assertThat(client.value("SELECT 1")).isEqualTo("1");
            assertThat(alone(client, "CALL p")).isEqualTo(1290);
            assertThat(caller.code("CALL p")).isEqualTo(1290);
            assertThat(alone(client, "DO 1; " + insert)).isEqualTo(1290);
            assertThat(alone(stranger, insert)).isEqualTo(1290);
            shop.pair().promote();
            shop.pair().moveName();
            assertThat(writer.read().error()).isEmpty();
            assertThat(shop.tagsOnSuccessor()).containsExactly("once");
        }
    }
}
