package io.bdrproxy.it.links;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.ShownLink;
import java.sql.SQLException;

/** Steps that the tests of links share. */
final class Sites {
    /** Something to do while the links stand still. */
    interface Writes {
        void run() throws Exception;
    }

    private Sites() {}

    /** Runs writes that no other site sees until all are done, and so makes them concurrent. */
    static void apart(Mesh mesh, Writes writes) throws Exception {
        mesh.awaitCaughtUp();
        steer(mesh, "PAUSE");
        try {
            writes.run();
        } finally {
            steer(mesh, "RESUME");
        }
    }

    private static void steer(Mesh mesh, String verb) throws SQLException {
        for (MeshSite site : mesh.sites()) {
            for (ShownLink link : site.links()) {
                site.root().execute("ADMIN " + verb + " BDR LINK " + link.source());
            }
        }
    }

    /** Waits until a write would be later than all before, even by MariaDB's clock of whole seconds. */
    static void letTheClockTick(Mesh mesh) throws SQLException {
        String second = "SELECT UNIX_TIMESTAMP()";
        String now = mesh.east().direct().value(second);
        if (mesh.east().database().kind() == ServerKind.MARIADB) {
            mesh.awaitUntil(
                    "the next second", () -> !mesh.east().direct().value(second).equals(now));
        }
    }

    /** Runs DDL that a primary would refuse, as an operator does: at every site, here round the proxies. */
    static void everywhere(Mesh mesh, String schema, String... statements) throws SQLException {
        for (MeshSite site : mesh.sites()) {
            site.direct().in(schema).execute(statements);
        }
        mesh.awaitCaughtUp();
    }
}
