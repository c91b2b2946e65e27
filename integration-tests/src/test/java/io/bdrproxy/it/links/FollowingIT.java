package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** East is a master and its replica behind a name: the target of one link, and the source of the other. */
class FollowingIT {
    /** West's link has a name of its own for east, so that it can be misled while east's own process is not. */
    private static final String SOURCE = "source.east.test";

    private final Traffic traffic = new Traffic().fighting();
    private ReplicatedPair pair;
    private Mesh mesh;
    private int port;

    @EachKind
    @Thorough
    void linksFollowBothNames(ServerKind kind) throws SQLException {
        pair = ReplicatedPair.own(kind, Mesh.serverOptions("east"), Mesh.serverOptions("east"));
        port = pair.master().server().address().port();
        pair.dns().alias(SOURCE, ReplicatedPair.NAME);
        try (Database first = pair.master();
                Database second = pair.replica();
                DnsServer dns = pair.dns();
                Database west = Database.start(kind, Mesh.serverOptions("west").at(new Address("127.0.0.4", port)));
                Mesh started = Mesh.on(first, west)
                        .patience(Duration.ofSeconds(60))
                        .processes(process -> process.set("dns.servers", dns.setting()))
                        .process("east", east -> east.set("backend.address", ReplicatedPair.NAME + ":" + port))
                        .link("east", "west", "address", SOURCE + ":" + port)
                        .start();
                traffic) {
            mesh = started;
            Traffic.createSchema(mesh.east().root());
            mesh.awaitCaughtUp();
            traffic.start(first.newUser("ALL ON shop.*").through(mesh.east().proxy()));
            traffic.start(mesh.west().root());
            awaitBothWays();

            aPlannedSwitchover();
            aCrash();
            assertThat(mesh.west().proxy().log()).doesNotContain("Switchover", "points at");
            aLaggingReplicaIsWaitedForAndAStrangerIsRefused(second, west);
            onlyAReplicaIsRead();

            traffic.stop();
            mesh.awaitEqual(Traffic.SCHEMA);
            traffic.assertEachInsertOnce(west.root());
            assertThat(mesh.west().conflicts(Traffic.SCHEMA)).isNotEmpty();
            aFailoverThatLosesWhatWestHasStopsBothLinks();
        }
    }

    /** The old master stays up and follows nobody, so a link that stayed there would hear nothing more. */
    private void aPlannedSwitchover() throws SQLException {
        pair.switchOver();
        awaitBothWays();
        pair.rejoin();
    }

    /** The lock stands for semi-synchronous replication: the replica gets all that was committed. */
    private void aCrash() throws SQLException {
        try (Connection lock = pair.master().root().connect()) {
            Queries.execute(lock, "FLUSH TABLES WITH READ LOCK");
            pair.awaitReplica();
            pair.killMaster();
        }
        mesh.west()
                .awaitLink(
                        "east",
                        "names the server that failed",
                        link -> link.state().equals("disconnected")
                                && link.error().startsWith("The server of east"));
        pair.promote();
        pair.moveName();
        awaitBothWays();
        pair.rejoin();
    }

    private void aLaggingReplicaIsWaitedForAndAStrangerIsRefused(Database replica, Database stranger)
            throws SQLException {
        pair.pauseReplication();
        awaitBothWays();
        lead(replica);
        mesh.west()
                .awaitLink(
                        "east",
                        "waits",
                        link -> link.state().equals("disconnected")
                                && link.error().contains("once it has caught up"));
        pair.resumeReplication();
        awaitBothWays();

        lead(stranger);
        mesh.west().awaitStopped("east", "cannot be read as east");
    }

    private void onlyAReplicaIsRead() throws SQLException {
        Map<String, Object> link = new HashMap<>(MeshConfiguration.linkFrom("east", pair.master()));
        link.putAll(Map.of("address", SOURCE + ":" + port, "read_from", "replica"));
        mesh.west().configuration().set("links", List.of(link));
        lead(pair.master());
        mesh.west().proxy().restart();
        awaitRefusalOfAMaster();

        lead(pair.master(), pair.replica());
        awaitBothWays();
        for (int turn = 0; turn < 2; turn++) {
            pair.switchOver();
            pair.rejoin();
            awaitBothWays();
            assertThat(
                            pair.replica()
                                    .root()
                                    .rows(
                                            "SELECT 1 FROM information_schema.processlist WHERE user = 'bdr' AND command LIKE 'Binlog Dump%'"))
                    .isNotEmpty();
        }
        pair.setReadOnly(pair.replica(), false);
        awaitRefusalOfAMaster();
        pair.setReadOnly(pair.replica(), true);
    }

    private void awaitRefusalOfAMaster() {
        mesh.west().awaitLink("east", "refuses a master", link -> link.error().contains("read_from is replica"));
    }

    private void aFailoverThatLosesWhatWestHasStopsBothLinks() throws SQLException {
        mesh.west().configuration().set("links", List.of(MeshConfiguration.linkFrom("east", pair.master())));
        mesh.west().proxy().restart();
        pair.pauseReplication();
        mesh.west().awaitCaughtUp("east");
        pair.killMaster();
        pair.promote();
        pair.moveName();
        mesh.awaitUntil(
                "east's link has stopped",
                () -> pair.replica().root().value("SELECT error FROM _bdr.link").contains("promoted too early"));
    }

    private void lead(Database... servers) {
        pair.dns().point(SOURCE, Stream.of(servers).map(ReplicatedPair::host).toArray(String[]::new));
    }

    /** The mesh's own waits know only the first master. */
    private void awaitBothWays() throws SQLException {
        traffic.awaitMore();
        for (int offset = 1; offset <= 2; offset++) {
            String newest = "SELECT MAX(id) FROM shop.event WHERE id % 10 = " + offset;

            long goal =
                    Long.parseLong((offset == 1 ? master().root() : mesh.west().direct()).value(newest));
            Login other = offset == 1 ? mesh.west().direct() : master().root();
            mesh.awaitUntil(
                    "the insert " + goal + " has crossed",
                    () -> !other.rows("SELECT 1 FROM shop.event WHERE id = " + goal)
                            .isEmpty());
        }
    }

    private Database master() throws SQLException {
        return pair.replica().root().value("SELECT @@read_only").equals("0") ? pair.replica() : pair.master();
    }
}
