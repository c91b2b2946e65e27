package io.bdrproxy.it.roles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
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
}
