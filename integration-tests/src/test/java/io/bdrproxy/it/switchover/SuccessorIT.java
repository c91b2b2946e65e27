package io.bdrproxy.it.switchover;

import static io.bdrproxy.it.harness.ReplicatedPair.NAME;
import static io.bdrproxy.it.harness.ReplicatedPair.host;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.wire.WireClient;
import java.sql.SQLException;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** The checks that a server passes before it is used. */
class SuccessorIT {
    @Costly(ServerKind.MARIADB)
    @EachKind
    void waitsForTransactionsUntilTheDeadlineAndThenReportsThem(ServerKind kind) throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(kind);
        Login schema = pair.master().newSchema();
        Login app = pair.master().newUser("ALL ON " + schema.schema() + ".*").in(schema.schema());
        try (Watched watched = Watched.start(pair, pair.proxy().set("limits.hold_timeout", "9s"))) {
            Database old = pair.master();
            pair.pauseReplication();
            app.through(watched.proxy()).execute("CREATE TABLE before_switch (id INT)");
            pair.setReadOnly(pair.replica(), false);
            pair.moveName();
            watched.awaitLog("which lacks transactions that " + old.server().address() + " has");
            pair.resumeReplication();

            assertThat(watched.awaitSwitchover(1))
                    .contains("INFO Switchover from " + old.server().address() + " to "
                            + pair.replica().server().address())
                    .endsWith("transactions left behind: none");
            watched.assertNewConnectionsReach(pair.replica());
            await().until(() -> serviceConnections(old) == 0);
            pair.promote();
            pair.rejoin();
            app.through(watched.proxy()).execute("CREATE TABLE after_switch (id INT)");
            assertThat(watched.admin().rows("ADMIN SHOW BDR DDL"))
                    .map(row -> row.get(6))
                    .containsExactly("ok", "ok");

            pair.awaitReplica();
            pair.pauseReplication();
            pair.master().root().execute("INSERT INTO " + schema.schema() + ".after_switch VALUES (1)");
            String lost = lastGtid(pair.master());
            pair.demote();
            watched.awaitState("demoted");
            pair.promote();
            // On MariaDB these take the new server's numbers past the lost one's.
            pair.replica().newUser("SELECT ON *.*");
            pair.moveName();

            assertThat(watched.awaitSwitchover(2))
                    .contains("WARN", "turned read-only")
                    .endsWith(lost);
            watched.assertNewConnectionsReach(old);
            Map<String, String> shown = watched.backend();
            assertThat(shown)
                    .containsEntry("NAME", NAME + ":" + old.server().address().port())
                    .containsEntry(
                            "PREVIOUS_ADDRESS", pair.master().server().address().toString())
                    .containsEntry("REASON", "the old server turned read-only and " + NAME + " moved");
            assertThat(shown.get("LEFT_BEHIND")).endsWith(lost);
            assertThat(watched.metric("bdr_last_switchover_pause_seconds") * 1000)
                    .isCloseTo(Double.parseDouble(shown.get("PAUSE_MS")), within(0.5))
                    .isGreaterThanOrEqualTo(6000);
            assertThat(watched.metric("bdr_switchovers_total")).isEqualTo(2);
            assertThat(watched.metric("bdr_switchovers_lossy_total")).isEqualTo(1);
            assertThat(watched.proxy().get("/metrics").body())
                    .containsOnlyOnce("bdr_backend_server{")
                    .containsOnlyOnce("bdr_last_switchover{")
                    .contains("bdr_backend_server{address=\"" + old.server().address());
        }
    }

    @Test
    void aStrangerAndAServerThatNeverComesUpAreRefusedUntilTheNameComesBack() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        try (Watched watched = Watched.start(pair, pair.proxy().set("limits.hold_timeout", "1s"))) {
            pair.promote();
            Login stranger = pair.replica().root();
            stranger.execute("DROP DATABASE _bdr");
            pair.moveName();

            watched.awaitUnready("which does not belong to the site east: it has no _bdr");
            assertThat(stranger.rows("SHOW DATABASES LIKE '\\_bdr'")).isEmpty();
            stranger.execute("CREATE DATABASE _bdr", "CREATE TABLE _bdr.site AS SELECT 'west' AS name");
            watched.awaitUnready("its _bdr is that of west");
            pair.dns().point(NAME, "127.0.0.4");
            watched.awaitUnready("which does not answer");

            pair.dns().point(NAME, host(pair.master()));
            watched.awaitLog("The name has come back");
            watched.proxy().awaitReady();
            watched.assertNewConnectionsReach(pair.master());
            assertThat(watched.switchovers()).isEmpty();
        }
    }

    @Test
    void innodbReadOnlyCountsAndWithoutGtidsTheSwitchGoesOn() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        try (Watched watched = Watched.start(pair, pair.proxy().set("limits.hold_timeout", "1m"))) {
            pair.promote();
            String noGtids = pair.master().kind() == ServerKind.MYSQL ? "--gtid-mode=OFF" : "--skip-log-bin";
            pair.restartWith(pair.master(), "--read-only=OFF", "--innodb-read-only=ON", noGtids);
            watched.awaitState("demoted");

            pair.moveName();

            assertThat(watched.awaitSwitchover(1)).endsWith("unknown, as there are no GTIDs to compare");
            watched.assertNewConnectionsReach(pair.replica());
        }
    }

    @Test
    void aServerThatHangsIsGivenUpOn() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        try (Watched watched = Watched.start(pair, pair.proxy().set("limits.hold_timeout", "1m"))) {
            replaceHungMaster(pair);

            assertThat(watched.awaitSwitchover(1)).contains("stopped answering", "could not be asked");
            watched.assertNewConnectionsReach(pair.replica());
            watched.admin().execute("ADMIN SET BDR ROLE PRIMARY");
            watched.proxy().awaitReady();
        } finally {
            pair.killMaster();
        }
    }

    /** The move waits longer for the old server than a command may. */
    @Test
    void anIdleSessionOutwaitsAServerThatHangs() throws Exception {
        try (Shop shop = Shop.open(Needs.anyKind(), "2s");
                WireClient idle = shop.connect("SET time_zone = '+02:00'")) {
            ReplicatedPair pair = shop.pair();
            pair.awaitReplica();
            try {
                replaceHungMaster(pair);
                String moved = "SELECT 1 FROM information_schema.PROCESSLIST WHERE user = '"
                        + shop.app().user() + "'";
                await().until(() -> !shop.successor().rows(moved).isEmpty());
                assertThat(idle.value("SELECT @@time_zone")).isEqualTo("+02:00");
            } finally {
                pair.killMaster();
            }
        }
    }

    private static void replaceHungMaster(ReplicatedPair pair) throws SQLException {
        OptionalLong pid = pair.master().server().pid();
        Assumptions.assumeTrue(pid.isPresent(), "a container's server cannot be signalled");
        pair.promote();
        Command.of("sh", "-c", "kill -STOP " + pid.getAsLong()).run();
        pair.moveName();
    }

    private static int serviceConnections(Database server) throws SQLException {
        return Integer.parseInt(server.root()
                .value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE user = '"
                        + ProxyConfiguration.SERVICE_USER + "'"));
    }

    private static String lastGtid(Database server) throws SQLException {
        if (server.kind() == ServerKind.MARIADB) {
            return server.root().value("SELECT @@gtid_binlog_pos");
        }
        String origin = server.root().value("SELECT @@server_uuid");
        String executed = server.root().value("SELECT @@gtid_executed");
        return origin + ":" + executed.replaceFirst("(?s).*" + origin + ":1-(\\d+).*", "$1");
    }
}
