package io.bdrproxy.it.roles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.wire.WireClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@Costly(ServerKind.MARIADB)
class StampIT {
    @EachKind
    void theStampStandsAroundItsDdlInTheBinlog(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();

        try (WireClient client = WireClient.open(login, 0)) {
            client.execute("ADMIN SET BDR ROLE PRIMARY", "FLUSH BINARY LOGS", "CREATE TABLE stamped (a INT)");
            String file = login.rows("SHOW BINARY LOGS").getLast().getFirst();
            String log = Command.client(kind == ServerKind.MYSQL ? Client.MYSQLBINLOG : Client.MARIADB_BINLOG, login)
                    .arguments("--read-from-remote-server", "--verbose", file)
                    .run()
                    .success();
            String thread = Long.toString(client.connectionId());
            assertThat(log)
                    .containsSubsequence(
                            "### INSERT INTO `_bdr`.`stamp`",
                            "='east'",
                            "='primary'",
                            "=" + thread + "\n",
                            "'running'",
                            "thread_id=" + thread + "\t",
                            "\nCREATE TABLE stamped (a INT)",
                            "### UPDATE `_bdr`.`stamp`",
                            "'ok'");
        }
    }

    @EachKind
    void theHistoryHasEachManagedStatementThatRan(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        try (WireClient client = WireClient.open(login, WireClient.MULTI_STATEMENTS)) {
            client.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE TABLE größe (a INT);CREATE TEMPORARY TABLE w (a INT)");
            assertThat(client.code("DROP TABLE größe")).isEqualTo(8263);
            client.execute("PREPARE s FROM 'CREATE TABLE größe (b INT)'");
            assertThat(client.code("EXECUTE s")).isEqualTo(1050);
        }
        List<List<String>> history = login.rows("ADMIN SHOW BDR DDL");
        assertThat(history.get(0))
                .startsWith("east", "primary", "CREATE TABLE größe (b INT)")
                .contains("error 1050");
        assertThat(history.get(1))
                .startsWith("east", "primary", "CREATE TABLE größe (a INT)")
                .contains("ok");
    }

    @EachKind
    void aChangeOfRoleWaitsForRunningDdl(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        try (WireClient blocker = WireClient.open(login, 0);
                WireClient client = WireClient.open(login, 0);
                WireClient operator = WireClient.open(login, 0)) {
            blocker.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE TABLE t (a INT)", "BEGIN", "SELECT * FROM t");
            client.command(client.query("ALTER TABLE t ADD b INT"));
            await().until(() -> lastOutcome(login).equals("running"));
            assertThat(operator.run("ADMIN SET BDR ROLE SECONDARY").getLast().error())
                    .contains("unchanged", "thread " + client.connectionId());

            operator.command(operator.query("ADMIN SET BDR ROLE SECONDARY"));
            blocker.execute("COMMIT");
            assertThat(operator.read().error()).isEmpty();
            assertThat(lastOutcome(login)).isEqualTo("ok");
            assertThat(client.read().error()).isEmpty();
        }
    }

    @EachKind
    void aKilledProxysStampStaysOpenForJustAsLongAsItsThreadRuns(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        login.execute(
                "ADMIN SET BDR ROLE PRIMARY",
                "CREATE PROCEDURE slow() BEGIN WHILE IS_FREE_LOCK('stamp_test') = 0 DO DO BENCHMARK(100000, 1); END WHILE;"
                        + " CREATE TABLE late (a INT); END");
        try (WireClient blocker = WireClient.open(login, 0);
                Proxy doomed = Proxy.on(Proxy.shared(kind).database()).start();
                WireClient client = WireClient.open(login.through(doomed), 0)) {
            blocker.execute("DO GET_LOCK('stamp_test', 0)");
            client.command(client.query("CALL slow"));
            await().until(() -> blocker.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE id = "
                            + client.connectionId() + " AND command = 'Query' AND info NOT LIKE 'SELECT CAST%'")
                    .equals("1"));
            doomed.process().signal("KILL");
            await().during(Duration.ofSeconds(2)).until(() -> lastOutcome(login).equals("running"));
        }
        await().until(() -> lastOutcome(login).equals("unknown"));
        assertThat(login.rows("SHOW TABLES LIKE 'late'")).hasSize(1);
    }

    @EachKind
    void theStampHasTheThreadIdThatTheBinlogWillShow(ServerKind kind) throws Exception {
        try (WireClient client = WireClient.open(Proxy.shared(kind).newSchema(), 0)) {
            client.execute("ADMIN SET BDR ROLE PRIMARY", "SET pseudo_thread_id = 777777", "CREATE TABLE t (a INT)");
            assertThat(client.value(
                            "SELECT CONCAT(pseudo_thread_id, ' ', thread_id) FROM _bdr.stamp ORDER BY id DESC LIMIT 1"))
                    .isEqualTo("777777 " + client.connectionId());
        }
    }

    @EachKind
    void withNoRoleDdlWaitsForABackupAsItWouldDirect(ServerKind kind) throws Exception {
        Login login = Proxy.shared(kind).newSchema();
        try (WireClient backup = WireClient.open(login, 0);
                WireClient client = WireClient.open(login, 0)) {
            backup.execute("ADMIN UNSET BDR ROLE", "FLUSH TABLES WITH READ LOCK");
            client.command(client.query("CREATE TABLE t (a INT)"));
            await().until(() -> backup.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE id = "
                            + client.connectionId() + " AND info LIKE 'CREATE%'")
                    .equals("1"));
            backup.execute("UNLOCK TABLES");
            assertThat(client.read().error()).isEmpty();
        }
    }

    @Test
    void underARoleABackupsLockIsNamed() throws Exception {
        try (WireClient backup = WireClient.open(Proxy.shared(Needs.anyKind()).newSchema(), 0)) {
            backup.execute("ADMIN SET BDR ROLE PRIMARY", "FLUSH TABLES WITH READ LOCK");
            assertThat(backup.run("CREATE TABLE t (a INT)").getLast().error()).contains("8263", "READ LOCK");
        }
    }

    private static String lastOutcome(Login login) throws SQLException {
        return login.value("SELECT outcome FROM _bdr.stamp ORDER BY id DESC LIMIT 1");
    }
}
