package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Procedures.awaitReplicated;
import static io.bdrproxy.it.links.Procedures.awaitRun;
import static io.bdrproxy.it.links.Procedures.dump;
import static io.bdrproxy.it.links.Procedures.isMySql;
import static io.bdrproxy.it.links.Procedures.load;
import static io.bdrproxy.it.links.Procedures.logged;
import static io.bdrproxy.it.links.Procedures.pinnedConflicts;
import static io.bdrproxy.it.links.Procedures.purgeLogs;
import static io.bdrproxy.it.links.Procedures.refusal;
import static io.bdrproxy.it.links.Procedures.removeChannel;
import static io.bdrproxy.it.links.Procedures.replicate;
import static io.bdrproxy.it.links.Procedures.replicated;
import static io.bdrproxy.it.links.Procedures.resetGtids;
import static io.bdrproxy.it.links.Procedures.start;
import static io.bdrproxy.it.links.Procedures.wipe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshServer;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ShownLink;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.links.Procedures.Dump;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;

/** Sites join from copies of a database that never stops taking writes, leave, and are rebuilt. */
@Costly(ServerKind.MYSQL)
@Thorough
class JoiningIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Traffic traffic = new Traffic().fighting();

    @EachKind
    void twoSitesJoinFromDumpsAndOneLeavesAndOneIsRebuilt(ServerKind kind) throws Exception {
        MeshConfiguration servers = Mesh.of(kind, 3);
        try (Database east = servers.database("east");
                Database west = servers.database("west");
                Database north = servers.database("north");
                traffic) {
            fill(east);
            Dump third;
            try (Proxy first = Proxy.on(east).start()) {
                first.root().execute("ADMIN SET BDR ROLE PRIMARY");
            }
            Dump second = dump(east, "_bdr");
            String own = load(west, second);
            try (Mesh mesh = launch(east, west)) {
                mesh.west().root().execute("ADMIN ADOPT BDR SITE");
                wrongPositionsAreRefused(mesh, second, own);
                join(mesh, second.gtids(), own);
                third = dumpAmidConflicts(mesh);
            }
            own = load(north, third);
            try (Mesh mesh = launch(east, west, north)) {
                aThirdJoins(mesh, third, own);
                itLeaves(mesh);
            }
            try (Mesh mesh = launch(east, west)) {
                aRestoredSiteStopsBothLinks(mesh);
                itIsRebuilt(mesh);
            }
        }
    }

    @Tag("campaign")
    @EachKind
    void aReplicaIsPromotedToASite(ServerKind kind) throws Exception {
        MeshConfiguration servers = Mesh.of(kind, 2, "--log-slave-updates");
        try (Database east = servers.database("east");
                Database west = servers.database("west");
                traffic) {
            replicate(west, east);
            fill(east);
            try (Proxy first = Proxy.on(east).start()) {
                first.root().execute("ADMIN SET BDR ROLE PRIMARY");
            }
            awaitReplicated(west, east);
            removeChannel(west);
            String copied = replicated(west);
            String own = logged(west);
            try (Mesh mesh = launch(east, west)) {
                mesh.west().root().execute("ADMIN ADOPT BDR SITE");
                join(mesh, copied, own);
                settle(mesh);
            }
        }
    }

    @Tag("campaign")
    @EachKind
    void aSnapshotOfTheDataDirectoryBecomesASite(ServerKind kind) throws Exception {
        MeshConfiguration servers = Mesh.of(kind, 2, "--innodb-flush-log-at-trx-commit=1", "--sync-binlog=1");
        try (Database east = servers.database("east");
                Database west = servers.database("west");
                traffic) {
            Assumptions.assumeTrue(east.server().pid().isPresent(), "a container's files cannot be copied");
            fill(east);
            snapshot(east, west);
            String copied = logged(west);
            try (Mesh mesh = launch(east, west)) {
                join(mesh, copied, copied);
                settle(mesh);
            }
        }
    }

    private void fill(Database east) throws SQLException {
        MeshServer.prepare(east, false);
        Traffic.createSchema(east.root());
        traffic.start(east.newUser("ALL ON shop.*"));
        traffic.awaitMore();
    }

    /** The files of a server that is frozen for a moment, as a volume's snapshot has them. */
    private static void snapshot(Database from, Database to) throws SQLException {
        String source = from.root().value("SELECT @@datadir");
        String target = to.root().value("SELECT @@datadir");
        to.server().stop();
        try (Connection root = from.root().connect()) {
            String password = "ALTER USER root IDENTIFIED BY '%s'";
            Queries.execute(
                    root, "SET sql_log_bin = 0", password.formatted(to.server().rootPassword()), "FLUSH PRIVILEGES");
            String copy =
                    "kill -STOP $1; rm -r \"$3\" && cp -a \"$2\" \"$3\"; copied=$?; kill -CONT $1; rm -f \"$3/auto.cnf\"; exit $copied";
            Command.of(
                            "sh",
                            "-c",
                            copy,
                            "snapshot",
                            Long.toString(from.server().pid().orElseThrow()),
                            source,
                            target)
                    .run()
                    .success();
            Queries.execute(root, password.formatted(from.server().rootPassword()));
        }
        to.server().start();
    }

    private static Mesh launch(Database... servers) throws SQLException {
        Mesh mesh = Mesh.on(servers).patience(PATIENCE).launch();
        for (MeshSite site : mesh.sites()) {
            mesh.awaitUntil(
                    "the proxy of " + site + " serves",
                    () -> site.root().value("SELECT 1").equals("1"));
        }
        return mesh;
    }

    private void wrongPositionsAreRefused(Mesh mesh, Dump dump, String own) throws Exception {
        MeshSite west = mesh.west();
        west.awaitStopped("east", "ADMIN START BDR LINK east AT");
        assertThat(west.proxy().get("/readyz").statusCode()).isEqualTo(503);
        assertThat(west.in(Traffic.SCHEMA).value("SELECT COUNT(*) FROM pinned")).isEqualTo("4");

        boolean mySql = isMySql(west.database());
        String stranger = mySql ? UUID.randomUUID() + ":1-5" : "0-77-5";
        assertThat(refusal(west, "east", stranger)).contains("not in the history of east");
        assertThat(refusal(west, "east", mySql ? "0-1-5" : UUID.randomUUID() + ":1-5"))
                .contains("not in the history of east");
        west.root().execute("ADMIN PAUSE BDR LINK east");
        if (mySql) {
            assertThat(refusal(west, "east", dump.gtids().replace(":1-", ":1-2:4-")))
                    .contains("has a gap", ":3,");
            assertThat(refusal(west, "east", "")).contains("applied twice");
            assertThat(refusal(west, "east", mesh.east().logged())).contains("passes over");
        } else {
            assertThat(refusal(west, "east", own)).contains("not in the history of east");
            assertThat(refusal(west, "east", own + "000")).contains("not in the history of east");
        }
        start(west, "east", dump.gtids());
        assertThat(west.link("east").state()).isEqualTo("paused");
        west.root().execute("ADMIN RESUME BDR LINK east");
    }

    private void join(Mesh mesh, String copied, String own) throws SQLException {
        awaitRun(mesh.west(), "east");
        if (mesh.west().link("east").position().isEmpty()) {
            start(mesh.west(), "east", copied);
        }
        start(mesh.east(), "west", own);
        mesh.sites().forEach(MeshSite::awaitReady);
        traffic.start(mesh.west().direct());
        traffic.awaitMore();
        mesh.awaitCaughtUp();
    }

    /** The copy holds writes that west has not seen, and lacks those of west that they conflict with. */
    private Dump dumpAmidConflicts(Mesh mesh) throws SQLException {
        mesh.east().root().execute("ADMIN PAUSE BDR LINK west");
        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        mesh.west().in(Traffic.SCHEMA).execute("UPDATE pinned SET v = 'west' WHERE id IN (1, 3)");
        mesh.east()
                .in(Traffic.SCHEMA)
                .execute("UPDATE pinned SET v = 'east' WHERE id < 3", "DELETE FROM pinned WHERE id = 3");
        traffic.awaitMore();
        mesh.west().in(Traffic.SCHEMA).execute("UPDATE pinned SET v = 'west' WHERE id = 2");
        Dump dump = dump(mesh.east().database(), "_bdr");
        mesh.east().root().execute("ADMIN RESUME BDR LINK west");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        return dump;
    }

    private void aThirdJoins(Mesh mesh, Dump dump, String own) throws SQLException {
        MeshSite north = mesh.north();
        north.root().execute("ADMIN ADOPT BDR SITE");
        String hint = north.awaitStopped("west", "if it is a copy of east").error();
        assertThat(refusal(north, "west", mesh.west().logged())).contains("passes over");
        start(north, "east", dump.gtids());
        start(north, "west", hint.replaceFirst(".*they are '([^']*)'.*", "$1"));
        start(mesh.east(), "north", own);
        start(mesh.west(), "north", own);
        traffic.start(north.direct());
        settle(mesh);
        assertThat(pinnedConflicts(north)).isEqualTo(3);
    }

    private void itLeaves(Mesh mesh) throws SQLException {
        MeshSite east = mesh.east();
        MeshSite west = mesh.west();
        west.root().execute("ADMIN PAUSE BDR LINK north");
        mesh.north().in(Traffic.SCHEMA).execute("UPDATE pinned SET v = 'north' WHERE id = 4");
        east.awaitCaughtUp("north");
        mesh.north().proxy().kill();
        east.in(Traffic.SCHEMA).execute("INSERT INTO pinned VALUES (5, 'after north')");
        west.awaitLink("east", "waits for north", link -> link.error().contains("Waiting for the link from north"));

        for (MeshSite site : List.of(east, west)) {
            assertThatThrownBy(() -> site.root().execute("ADMIN REMOVE BDR SITE north"))
                    .hasMessageContainingAll("east holds writes of north that west lacks", "rebuild west from east");
            assertThat(site.links()).extracting(ShownLink::source).contains("north");
            site.root().execute("ADMIN REMOVE BDR SITE north FORCE");
        }
        west.awaitCaughtUp("east");
        assertThat(west.links()).extracting(ShownLink::source).containsExactly("east");

        west.direct().execute("SET sql_log_bin = 0", "UPDATE shop.pinned SET v = 'north' WHERE id = 4");

        // The removals make its link start again, which must be over before the logs go.
        east.awaitCaughtUp("west");

        // West never acknowledged north's last write. If east still kept it, its link would not start without these
        // logs.
        purgeLogs(east.database());
        west.awaitCaughtUp("east");
        east.awaitCaughtUp("west");
        east.awaitCaughtUp("west");
    }

    private void aRestoredSiteStopsBothLinks(Mesh mesh) throws SQLException {
        Database west = mesh.west().database();
        mesh.awaitEqual(Traffic.SCHEMA);
        Dump backup = dump(west, "_bdr");
        traffic.start(west.root());
        settle(mesh);
        mesh.sites().forEach(site -> site.proxy().kill());
        GtidPosition reached = GtidPosition.parse(logged(west));
        wipe(west);
        load(west, backup);
        if (!isMySql(west)) {
            resetGtids(west);
            west.root().execute("SET GLOBAL gtid_binlog_state = '" + backup.gtids() + "'");
        }
        mesh.sites().forEach(site -> site.proxy().relaunch());
        mesh.east().awaitStopped("west", "The server of west lacks");
        mesh.west().awaitStopped("east", "This site's server lacks");

        try (Connection connection = west.root().connect()) {
            while (!GtidPosition.logged(connection).containsAll(reached)) {
                Queries.execute(connection, "INSERT INTO shop.tally VALUES (-1)");
            }
        }
        mesh.east().awaitStopped("west", "has another transaction in the place of");
        mesh.west().awaitStopped("east", "has another transaction in the place of");
        assertThat(mesh.east().direct().rows("SELECT 1 FROM shop.tally WHERE token = -1"))
                .isEmpty();
    }

    /** From a dump without {@code _bdr}, this time. */
    private void itIsRebuilt(Mesh mesh) throws SQLException {
        Database west = mesh.west().database();
        traffic.start(mesh.east().direct());
        mesh.west().proxy().kill();
        mesh.east().root().execute("ADMIN REMOVE BDR SITE west");
        wipe(west);
        Dump dump = dump(mesh.east().database());
        String own = load(west, dump);
        mesh.west().proxy().relaunch();
        join(mesh, dump.gtids(), own);
        settle(mesh);
        mesh.awaitQuiet();
    }

    private void settle(Mesh mesh) throws SQLException {
        traffic.awaitMore();
        traffic.stop();
        mesh.awaitEqual(Traffic.SCHEMA);
        traffic.assertEachInsertOnce(mesh.east().direct());
    }
}
