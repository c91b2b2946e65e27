package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import java.sql.SQLException;

/** West's rows depend on east's DDL, and get to north first. */
@Costly(ServerKind.MARIADB)
class ThirdSiteIT {
    private static final String ALTER = "ALTER TABLE t ADD note INT";
    private static final String INSERT = "INSERT INTO t VALUES (1, 2)";

    @EachKind
    void rowsWaitForDdlFromTheMomentThatItHasRunAtTheirSite(ServerKind kind) throws SQLException {
        try (Mesh mesh = Mesh.of(kind, 3).start()) {
            String schema = prepare(mesh);
            Login west = mesh.west().direct().in(schema);
            try (var held = new HeldDdl(mesh, west)) {
                mesh.east().in(schema).execute(ALTER);
                held.awaitWaiting();
                west.execute("INSERT INTO other VALUES (1)");
                mesh.awaitUntil(
                        "a row from before the DDL has crossed",
                        () -> mesh.north()
                                        .in(schema)
                                        .rows("SELECT * FROM other")
                                        .size()
                                == 1);
                held.release();
                west.execute(INSERT);
            }
            assertNorthWaitsForEast(mesh, schema);
        }
    }

    @EachKind
    void rowsWaitForDdlWhoseLinkWasKilledAndWhoseStampIsClosed(ServerKind kind) throws SQLException {
        try (Mesh mesh = Mesh.of(kind, 3).start()) {
            String schema = prepare(mesh);
            Login west = mesh.west().direct().in(schema);
            try (var held = new HeldDdl(mesh, west)) {
                mesh.east().in(schema).execute(ALTER);
                held.release();
                mesh.awaitUntil(
                        "the DDL has run",
                        () -> west.rows("SHOW COLUMNS FROM t").size() == 2);
                mesh.west().proxy().kill();
            }
            west.execute("UPDATE _bdr.link SET paused = 1 WHERE source = 'east'");
            mesh.west().proxy().restart();
            mesh.awaitUntil(
                    "the stamp is closed",
                    () -> west.rows("SELECT id FROM _bdr.stamp WHERE closed_at IS NULL")
                            .isEmpty());
            west.execute(INSERT);
            mesh.west().root().execute("ADMIN RESUME BDR LINK east");
            assertNorthWaitsForEast(mesh, schema);
        }
    }

    private static String prepare(Mesh mesh) throws SQLException {
        String schema =
                mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE other (id INT PRIMARY KEY)");
        mesh.north().root().execute("ADMIN PAUSE BDR LINK east");
        mesh.north().awaitState("east", "paused");
        return schema;
    }

    private static void assertNorthWaitsForEast(Mesh mesh, String schema) throws SQLException {
        MeshSite north = mesh.north();
        assertThat(north.awaitLink(
                                "west",
                                "says why it is held up",
                                link -> !link.error().isEmpty())
                        .error())
                .contains("Waiting for the link from east");
        north.root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
    }
}
