package io.bdrproxy.it.links;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.ShownLink;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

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

    /** Compares SHOW CREATE for objects such as {@code TABLE t}. */
    static void assertSameDefinitions(Mesh mesh, String schema, String... objects) throws SQLException {
        for (String object : objects) {
            assertThat(mesh.west().direct().in(schema).rows("SHOW CREATE " + object))
                    .isEqualTo(mesh.east().direct().in(schema).rows("SHOW CREATE " + object));
        }
    }

    /** A query for the numbers from 0 to one below the count, as the column {@code n}. */
    static String numbers(int count) {
        String digit = IntStream.range(0, 10)
                .mapToObj(value -> "SELECT " + value + " d")
                .collect(joining(" UNION ", "(", ")"));
        int digits = Integer.toString(count - 1).length();
        String value = IntStream.range(0, digits)
                .mapToObj(place -> "p" + place + ".d * 1" + "0".repeat(place))
                .collect(joining(" + "));
        return IntStream.range(0, digits)
                .mapToObj(place -> digit + " p" + place)
                .collect(joining(", ", "SELECT " + value + " n FROM ", " WHERE " + value + " < " + count));
    }

    /** Leaves the site only its newest binlog file. A server keeps those that it is still sending or may recover from. */
    static void purgeLogs(Mesh mesh, MeshSite site) {
        mesh.awaitUntil(site + " has purged its logs", () -> {
            List<List<String>> logs = site.direct().rows("SHOW BINARY LOGS");
            site.direct().execute("PURGE BINARY LOGS TO '" + logs.getLast().getFirst() + "'");
            return logs.size() == 1;
        });
    }
}
