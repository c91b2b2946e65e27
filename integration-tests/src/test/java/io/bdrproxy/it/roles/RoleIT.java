package io.bdrproxy.it.roles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

class RoleIT {
    @EachKind
    void aRefusalTeachesAndLeavesTheTransactionOpen(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        try (WireClient client = WireClient.open(login, 0)) {
            client.execute(
                    "ADMIN SET BDR ROLE PRIMARY",
                    "CREATE TABLE t (a INT, b INT)",
                    "BEGIN",
                    "INSERT INTO t VALUES (1, 2)");
            assertThat(client.run("ALTER TABLE t ADD c INT, DROP COLUMN b")
                            .getLast()
                            .error())
                    .startsWith("8263 #HY000")
                    .contains("primary", "DROP COLUMN b", "Instead")
                    .doesNotContain("ADD");
            assertThat(client.code("DROP TABLE none_such")).isEqualTo(8263);
            assertThat(client.value("SELECT @@error_count")).isEqualTo("0");
            assertThat(login.value("SELECT COUNT(*) FROM t")).isEqualTo("0");
            assertThat(client.value("SELECT COUNT(*) FROM t")).isEqualTo("1");
            client.execute("ROLLBACK");
            assertThat(client.value("SELECT COUNT(*) FROM t")).isEqualTo("0");
        }
    }

    @EachKind
    void ourOwnRepliesHaveTheSessionsFormatAndStatus(ServerKind kind) throws Exception {
        long modern = WireClient.DEPRECATE_EOF
                | WireClient.SESSION_TRACK
                | WireClient.QUERY_ATTRIBUTES
                | WireClient.OPTIONAL_METADATA
                | WireClient.MARIADB_EXTENSIONS;
        for (long flags : new long[] {WireClient.MULTI_STATEMENTS, WireClient.MULTI_STATEMENTS | modern}) {
            try (WireClient client = WireClient.open(Proxy.shared(kind).root(), flags)) {
                for (String state : List.of("DO 0", "BEGIN", "ROLLBACK", "SET autocommit = 0")) {
                    client.execute(state);
                    assertThat(client.run("ADMIN SET BDR ROLE SECONDARY").toString())
                            .isEqualTo(client.run("DO 0").toString());
                    List<Packet> own = client.run("ADMIN SHOW BDR ROLE; DO 0");
                    List<Packet> servers = client.run("SELECT 'secondary' AS BDR_ROLE; DO 0");
                    assertThat(own.remove(1).payload())
                            .hasSameSizeAs(servers.remove(1).payload());
                    assertThat(own.toString()).isEqualTo(servers.toString());
                }
            }
        }
    }

    @EachKind
    void aSecondProxyObeysAtOnceAndARestartForgetsNothing(ServerKind kind) throws Exception {
        Proxy first = Proxy.shared(kind);
        Login login = first.newSchema();
        try (Proxy second = Proxy.on(first.database()).start()) {
            try (WireClient setter = WireClient.open(login, 0);
                    WireClient user = WireClient.open(login.through(second), 0)) {
                for (int round = 0; round < 20; round++) {
                    setter.execute("ADMIN SET BDR ROLE PRIMARY");
                    user.execute("CREATE OR REPLACE VIEW v AS SELECT " + round);
                    setter.execute("ADMIN SET BDR ROLE SECONDARY");
                    assertThat(user.code("DROP VIEW v")).isEqualTo(8263);
                }
            }
            second.restart();
            assertThat(second.root().value("ADMIN SHOW BDR ROLE")).isEqualTo("secondary");
        }
    }

    @EachKind
    void aPrimaryRefusesDdlThatWouldNotBeLogged(ServerKind kind) throws Exception {
        try (WireClient client = WireClient.open(Proxy.shared(kind).newSchema(), 0)) {
            client.execute("ADMIN SET BDR ROLE PRIMARY", "SET sql_log_bin = 0");
            assertThat(client.run("CREATE TABLE t (a INT)").getLast().error()).contains("8263", "sql_log_bin=0");
            client.execute("CREATE TEMPORARY TABLE w (a INT)", "SET sql_log_bin = 1", "CREATE TABLE t (a INT)");
        }
    }

    @EachKind
    void whatStopsTheRoleBeingReadStopsOnlyManagedDdl(ServerKind kind) throws Exception {
        try (Database database = Database.start(kind, ServerOptions.DEFAULT.withoutTls());
                Proxy proxy = Proxy.on(database).start();
                WireClient direct = WireClient.open(database.newSchema(), 0);
                WireClient client = WireClient.open(proxy.root().in(direct.value("SELECT DATABASE()")), 0)) {
            client.execute("CREATE PROCEDURE p() DO 1", "CALL p", "ADMIN SET BDR ROLE PRIMARY");

            direct.execute("UPDATE _bdr.site SET format = format + 1");
            expectOnlyManagedDdlRefused(client, "Upgrade bdr-proxy");
            assertThat(proxy.get("/readyz").statusCode()).isEqualTo(200);
            direct.execute("UPDATE _bdr.site SET format = format - 1, name = 'west'");
            expectOnlyManagedDdlRefused(client, "ADMIN ADOPT BDR SITE");
            client.execute("ADMIN ADOPT BDR SITE", "CREATE TABLE adopted (a INT)");
            assertThat(client.value("ADMIN SHOW BDR ROLE")).isEmpty();

            client.execute("ADMIN SET BDR ROLE PRIMARY");
            direct.execute("SET GLOBAL read_only = ON");
            assertThat(client.code("CREATE TABLE t (a INT)")).isEqualTo(1290);
            assertThat(client.code("DROP TABLE adopted")).isEqualTo(8263);
            direct.execute("SET GLOBAL read_only = OFF", "ALTER USER bdr ACCOUNT LOCK");
            for (List<String> row :
                    database.root().rows("SELECT id FROM information_schema.PROCESSLIST WHERE user = 'bdr'")) {
                direct.run("KILL " + row.getFirst());
            }
            expectOnlyManagedDdlRefused(client, "cannot read this site's BDR role");

            direct.execute("ALTER USER bdr ACCOUNT UNLOCK");
            await().until(() -> client.code("CREATE TABLE t (a INT)") == 0);
        }
    }

    private static void expectOnlyManagedDdlRefused(WireClient client, String why) throws Exception {
        assertThat(client.run("CREATE TABLE t (a INT)").getLast().error()).contains("8263", why);
        client.execute("CREATE TEMPORARY TABLE w (a INT)", "INSERT INTO w VALUES (1)", "DROP TABLE w", "CALL p");
    }

    @EachKind
    void noConnectionCharacterSetHidesPreparedDdl(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        login.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE TABLE victim (a INT)");
        for (String set : List.of("utf16", "utf16le", "utf32", "ucs2", "binary", "ascii")) {
            try (WireClient client = WireClient.open(login, 0)) {
                client.execute(
                        "SET @text = 'DROP TABLE victim', @odd = BINARY @text, @even = BINARY CONCAT(@text, '   ')",
                        "SET @wide = CONVERT(@even USING utf16), character_set_connection = " + set,
                        "PREPARE s FROM 'DROP TABLE victim'");
                assertThat(client.code("EXECUTE s")).as(set).isEqualTo(8263);
                for (String source : List.of("@text", "@odd", "@even", "@wide", "'DROP TABLE victim'")) {
                    client.run("PREPARE s FROM " + source);
                    client.run("EXECUTE s");
                    client.run("EXECUTE IMMEDIATE " + source);
                    assertThat(login.rows("SHOW TABLES"))
                            .as("%s, %s", set, source)
                            .hasSize(1);
                }
            }
        }
    }

    @EachKind
    void aBoundParameterThatARoutineRunsIsJudged(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        login.execute(
                "ADMIN SET BDR ROLE PRIMARY",
                "CREATE TABLE victim (a INT)",
                "CREATE PROCEDURE run(n TEXT, s TEXT) BEGIN SET @s = s; PREPARE p FROM @s; EXECUTE p; END",
                "CREATE PROCEDURE keep(n TEXT, s TEXT) SET @s = s");
        byte[] other = "it's \\".getBytes(UTF_8);
        byte[] drop = "DROP TABLE victim".getBytes(UTF_8);
        byte[] harmless = "DO 1".getBytes(UTF_8);
        for (long flags : new long[] {0, WireClient.QUERY_ATTRIBUTES}) {
            for (String routine : List.of("run", "keep")) {
                int expected = routine.equals("run") ? 8263 : 0;
                try (WireClient client = WireClient.open(login, flags)) {
                    int id = client.prepare("CALL " + routine + "(?, ?)");
                    assertThat(code(client, client.execution(id, false, true, other, harmless)))
                            .isZero();
                    assertThat(code(client, client.execution(id, false, false, other, drop)))
                            .isEqualTo(expected);
                    byte[] longData = ByteBuffer.allocate(7 + drop.length)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .put((byte) 0x18)
                            .putInt(id)
                            .putShort((short) 1)
                            .put(drop)
                            .array();
                    byte[] execution = client.execution(id, false, true, other, new byte[0]);
                    assertThat(code(client, longData, Arrays.copyOf(execution, execution.length - 1)))
                            .isEqualTo(expected);
                    assertThat(code(client, client.execution(id, false, true, other, harmless)))
                            .isZero();
                }
            }
        }
        assertThat(login.rows("SHOW TABLES")).hasSize(1);
    }

    private static int code(WireClient client, byte[]... commands) throws Exception {
        return client.exchange(commands).getLast().code();
    }

    @EachKind
    void aCallIsJudgedInTheSchemaThatTheSessionHasReached(ServerKind kind) throws Exception {
        Login safe = Proxy.shared(kind).newSchema();
        Login unsafe = Proxy.shared(kind).newSchema();
        String use = "USE " + unsafe.schema();
        unsafe.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE PROCEDURE p() DROP TABLE IF EXISTS hidden_name");
        safe.execute(
                "CREATE PROCEDURE p() DO 1",
                "CREATE PROCEDURE run(s TEXT) BEGIN SET @s = s; PREPARE p FROM @s; EXECUTE p; END");
        List<String> ways = new ArrayList<>(List.of(use, "DO 1; /*! " + use + " */"));
        if (kind == ServerKind.MARIADB) {
            ways.addAll(List.of(
                    "PREPARE u FROM '" + use + "'; EXECUTE u",
                    "EXECUTE IMMEDIATE '" + use + "'",
                    "SET STATEMENT sql_mode='' FOR " + use,
                    "CALL run('" + use + "')"));
        }
        try (WireClient client = WireClient.open(safe, WireClient.MULTI_STATEMENTS)) {
            for (String way : ways) {
                client.execute("USE " + safe.schema(), "CALL p", way);
                int code = client.code("CALL p");
                assertThat(code)
                        .as(way)
                        .isEqualTo(client.value("SELECT DATABASE()").equals(safe.schema()) ? 0 : 8263);
            }
            assertThat(client.changeUser(safe).error()).isEmpty();
            client.execute("CALL p");
            assertThat(code(client, ("\2" + unsafe.schema()).getBytes(UTF_8))).isZero();
            assertThat(client.run("CALL p").getLast().error()).contains("8263", "hidden_name");
        }
        try (WireClient stranger =
                WireClient.open(Proxy.shared(kind).database().newUser().through(Proxy.shared(kind)), 0)) {
            String call = "CALL " + unsafe.schema() + ".p";
            for (String route : kind == ServerKind.MARIADB
                    ? List.of(call, "EXECUTE IMMEDIATE '" + call + "'", "IF 1 THEN " + call + "; END IF")
                    : List.of(call)) {
                assertThat(stranger.run(route).getLast().error())
                        .contains("8263")
                        .doesNotContain("hidden_name");
            }
        }
    }

    @EachKind
    void aDumpOfEverySchemaIsRestoredWholeOrNotAtAll(ServerKind kind) throws Exception {
        try (Database database = Database.start(kind, ServerOptions.DEFAULT.withoutTls());
                Proxy proxy = Proxy.on(database).start()) {
            Login login = proxy.newSchema();
            login.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)");
            Command dumper = Command.client(Client.dump(kind), proxy.root()).arguments("--all-databases");
            String dump = (kind == ServerKind.MYSQL ? dumper.arguments("--set-gtid-purged=OFF") : dumper)
                    .run()
                    .success();
            login.execute("INSERT INTO t VALUES (2)", "CREATE USER later", "ADMIN SET BDR ROLE SECONDARY");

            assertThat(Command.client(Client.shell(kind), proxy.root())
                            .input(dump)
                            .run()
                            .err())
                    .contains("8263", "start the restore again");
            assertThat(login.value("ADMIN SHOW BDR ROLE")).isEqualTo("secondary");
            assertThat(login.rows("SELECT 1 FROM mysql.user WHERE user = 'later'"))
                    .hasSize(1);

            login.execute("ADMIN UNSET BDR ROLE");
            try (WireClient stranger = WireClient.open(database.newUser().through(proxy), 0)) {
                assertThat(stranger.code("DROP TABLE IF EXISTS _bdr.site")).isEqualTo(1142);
                Command.client(Client.shell(kind), proxy.root())
                        .input(dump)
                        .run()
                        .success();
                assertThat(stranger.code("DROP TABLE " + login.schema() + ".t")).isEqualTo(8263);
            }
            assertThat(login.value("SELECT COUNT(*) FROM t")).isEqualTo("1");
            assertThat(login.value("ADMIN SHOW BDR ROLE")).isEqualTo("primary");
        }
    }
}
