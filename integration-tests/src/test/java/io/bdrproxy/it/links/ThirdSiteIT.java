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
    @EachKind
    void rowsWaitForDdlFromTheMomentThatItHasRunAtTheirSite(ServerKind kind) throws SQLException {
        try (Mesh mesh = Mesh.of(kind, 3).start()) {
            String schema =
                    mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE TABLE other (id INT PRIMARY KEY)");
            MeshSite north = mesh.north();
            Login west = mesh.west().direct().in(schema);
            north.root().execute("ADMIN PAUSE BDR LINK east");
            north.awaitState("east", "paused");

            try (var held = new HeldDdl(mesh, west)) {
                mesh.east().in(schema).execute("ALTER TABLE t ADD note INT");
                held.awaitWaiting();
                west.execute("INSERT INTO other VALUES (1)");
                mesh.awaitUntil(
                        "a row from before the DDL has crossed",
                        () -> north.in(schema).rows("SELECT * FROM other").size() == 1);
                held.release();
                west.execute("INSERT INTO t VALUES (1, 2)");
            }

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
}
