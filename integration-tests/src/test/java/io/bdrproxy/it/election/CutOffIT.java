package io.bdrproxy.it.election;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** The only replica is cut off and commits wait. The servers can then tell a client OK for a write that it lacks. */
@Thorough
class CutOffIT {
    static int waitingCommits(ElectedSite site, String server) throws SQLException {
        return Integer.parseInt(site.root(server)
                .rows("SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync_%_wait_sessions'")
                .getFirst()
                .getLast());
    }

    /** Its agent is frozen, so that it neither mends the replica nor tells the master. */
    private static ElectedSite cutOff(ServerKind kind) throws Exception {
        var site = ElectedSite.start(kind, true, "master: true", "master: false");
        site.agents.get("e2").process().signal("STOP");
        site.root("e2").execute("STOP REPLICA IO_THREAD");
        return site;
    }

    /** Whether the client was told OK. */
    private static Future<Boolean> write(ElectedSite site, Connection client) {
        var told = new FutureTask<>(() -> {
            try (client) {
                Queries.execute(client, "INSERT INTO t (tag) VALUES ('waiting')");
                return true;
            } catch (SQLException cut) {
                return false;
            }
        });
        Thread.ofPlatform().daemon().start(told);
        site.until("the commit waits", () -> waitingCommits(site, "e1") > 0);
        return told;
    }

    @EachKind
    void aFenceCutsTheClientAndTheReplicaCatchesUpBeforeItTakesOver(ServerKind kind) throws Exception {
        try (var site = cutOff(kind)) {
            site.wires.get("e1").goDark();
            Future<Boolean> direct = write(site, site.direct("e1").connect());
            site.until("e1 is read-only", () -> !site.isWritable("e1"));
            assertThat(direct.get()).isFalse();
            site.agents.get("e2").process().signal("CONT");
            site.awaitMaster("e2");
            assertThat(site.tags("e2")).isEqualTo(site.tags("e1")).containsExactly("waiting");
        }
    }

    @EachKind
    void aShutdownAcknowledgesNothingThroughTheProxy(ServerKind kind) throws Exception {
        try (var site = cutOff(kind)) {
            Future<Boolean> told = write(site, site.app().connect());
            site.servers.get("e1").server().stop();
            assertThat(told.get()).isFalse();
            site.agents.get("e2").process().signal("CONT");
            site.awaitMaster("e2");
            assertThat(site.tags("e2")).isEmpty();
            site.servers.get("e1").server().start();
            site.awaitReport("e1", "transactions that the master lacks");
        }
    }

    @EachKind
    void aQueryTimeoutAcknowledgesNothingThroughTheProxy(ServerKind kind) throws Exception {
        try (var site = cutOff(kind)) {
            Connection client = site.app().connect();
            String thread = Queries.value(client, "SELECT CONNECTION_ID()");
            Future<Boolean> told = write(site, client);
            site.root("e1").execute("KILL QUERY " + thread);
            if (kind == ServerKind.MARIADB) {
                site.until(
                        "the server has answered",
                        () -> site.root("e1")
                                .value("SELECT COMMAND FROM information_schema.PROCESSLIST WHERE ID = " + thread)
                                .equals("Sleep"));
            }
            site.servers.get("e1").server().kill();
            assertThat(told.get()).isFalse();
            site.agents.get("e2").process().signal("CONT");
            site.awaitMaster("e2");
            assertThat(site.tags("e2")).isEmpty();
        }
    }

    @EachKind
    void aMasterThatWentOnAloneIsWaitedForUntilItIsGivenUp(ServerKind kind) throws Exception {
        try (var site = cutOff(kind)) {
            assertThat(write(site, site.app().connect()).get()).isTrue();
            assertThat(site.keys.mandate()).contains("\"alone\":true");
            site.servers.get("e1").server().kill();
            site.agents.get("e2").process().signal("CONT");
            site.awaitReport("e2", "take it out of the document");
            assertThat(site.isWritable("e2")).isFalse();
            site.document(null, "master: false");
            site.awaitMaster("e2");
        }
    }
}
