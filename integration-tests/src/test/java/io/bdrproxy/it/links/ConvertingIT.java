package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Procedures.awaitReplicated;
import static io.bdrproxy.it.links.Procedures.pinnedConflicts;
import static io.bdrproxy.it.links.Procedures.purgeLogs;
import static io.bdrproxy.it.links.Procedures.refusal;
import static io.bdrproxy.it.links.Procedures.removeChannel;
import static io.bdrproxy.it.links.Procedures.replicate;
import static io.bdrproxy.it.links.Procedures.replicated;
import static io.bdrproxy.it.links.Procedures.start;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshServer;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Thorough;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two sites go over from the servers' own replication to links while both take writes, and then lose logs. */
@Costly(ServerKind.MARIADB)
@Thorough
class ConvertingIT {
    private final Traffic traffic = new Traffic();

    @EachKind
    void nothingEchoesAndNothingIsLost(ServerKind kind) throws SQLException {
        try (Mesh mesh = replicating(kind, false);
                traffic) {
            String first = convert(mesh);
            aPurgedLogOfItsOwnStopsOnlyALinkThatNeedsIt(mesh);
            aPurgedPositionIsRefused(mesh, first);
        }
    }

    @Tag("campaign")
    @Test
    void theSameWithADomainForEachMariaDbSite() throws SQLException {
        try (Mesh mesh = replicating(ServerKind.MARIADB, true);
                traffic) {
            convert(mesh);
        }
    }

    private Mesh replicating(ServerKind kind, boolean twoDomains) throws SQLException {
        MeshConfiguration servers = Mesh.of(kind, 2, "--log-slave-updates").patience(Duration.ofSeconds(60));
        Database east = servers.database("east");
        Database west = servers.database("west");
        if (twoDomains) {
            east.root().execute("SET GLOBAL gtid_domain_id = 1");
            west.root().execute("SET GLOBAL gtid_domain_id = 2");
        }
        replicate(east, west);
        replicate(west, east);
        MeshServer.prepare(east, false);
        Traffic.createSchema(east.root());
        awaitReplicated(west, east);
        traffic.start(east.root());
        traffic.start(west.root());
        return servers.launch();
    }

    /** Returns the position at which west's link started. */
    private String convert(Mesh mesh) throws SQLException {
        MeshSite east = mesh.east();
        MeshSite west = mesh.west();
        for (MeshSite site : mesh.sites()) {
            mesh.awaitUntil(
                    "the proxy of " + site + " serves",
                    () -> site.root().value("SELECT 1").equals("1"));
            site.root().execute("ADMIN ADOPT BDR SITE");
        }
        east.awaitStopped("west", "is running");
        west.awaitStopped("east", "is running");
        assertThat(refusal(west, "east", replicated(west.database()))).contains("is running");

        removeChannel(east.database());
        traffic.awaitMore();
        removeChannel(west.database());
        east.in(Traffic.SCHEMA).execute("UPDATE pinned SET v = 'east' WHERE id = 1");
        west.in(Traffic.SCHEMA).execute("UPDATE pinned SET v = 'west' WHERE id < 3");
        traffic.fighting().awaitMore();
        east.in(Traffic.SCHEMA).execute("DELETE FROM pinned WHERE id = 2");

        String first = replicated(west.database());
        start(west, "east", first);
        west.awaitStopped("east", "Waiting for the link from west at east");
        start(east, "west", replicated(east.database()));
        traffic.awaitMore();
        traffic.stop();
        mesh.awaitEqual(Traffic.SCHEMA);
        traffic.assertEachInsertOnce(east.direct());
        for (MeshSite site : mesh.sites()) {
            assertThat(pinnedConflicts(site)).isEqualTo(2);
        }
        mesh.awaitQuiet();
        return first;
    }

    private static void aPurgedLogOfItsOwnStopsOnlyALinkThatNeedsIt(Mesh mesh) throws SQLException {
        MeshSite west = mesh.west();
        west.root().execute("ADMIN PAUSE BDR LINK east");
        mesh.east().awaitCaughtUp("west");
        purgeLogs(west.database());
        west.root().execute("ADMIN RESUME BDR LINK east");
        west.awaitStopped("east", "This site, west, has purged its own binlog");

        mesh.east().root().execute("ADMIN REMOVE BDR SITE west");
        west.awaitCaughtUp("east");
    }

    private static void aPurgedPositionIsRefused(Mesh mesh, String old) throws SQLException {
        MeshSite west = mesh.west();
        west.root().execute("ADMIN REMOVE BDR SITE east");
        purgeLogs(mesh.east().database());
        assertThat(refusal(west, "east", old)).contains("east has purged binlog files");
        assertThat(west.links()).isEmpty();
    }
}
