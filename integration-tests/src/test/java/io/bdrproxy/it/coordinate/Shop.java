package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** A schema at every site of a mesh, and the means to stop a coordinated statement at each of its steps. */
record Shop(Mesh mesh, String schema) {
    static final String COORDINATE = "SET @bdr_coordinate = 1";

    static Shop of(Mesh mesh, String... statements) throws SQLException {
        return new Shop(mesh, mesh.newSchema(statements));
    }

    Login at(MeshSite site) {
        return site.in(schema);
    }

    Login direct(MeshSite site) {
        return site.direct().in(schema);
    }

    /** At the primary. */
    Connection coordinating(String... settings) throws SQLException {
        Connection connection = at(mesh.east()).connect();
        Queries.execute(connection, COORDINATE);
        Queries.execute(connection, settings);
        return connection;
    }

    void coordinate(String... statements) throws SQLException {
        try (Connection connection = coordinating()) {
            Queries.execute(connection, statements);
        }
    }

    /** Completes with the error, if there is one. */
    static CompletableFuture<Optional<SQLException>> start(Connection connection, String... statements) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        Queries.execute(connection, statements);
                        return Optional.empty();
                    } catch (SQLException failure) {
                        return Optional.of(failure);
                    }
                },
                work -> Thread.ofPlatform().daemon().start(work));
    }

    Optional<SQLException> end(CompletableFuture<Optional<SQLException>> started) {
        mesh.awaitUntil("the statement ends", started::isDone);
        return started.join();
    }

    /** An open transaction, round the proxy, that has read the table. No DDL on it can run there until it is closed. */
    Connection pin(MeshSite site, String table) throws SQLException {
        Connection connection = direct(site).connect();
        Queries.execute(connection, "BEGIN", "SELECT COUNT(*) FROM " + table);
        return connection;
    }

    /** Returns who is waited for. */
    String awaitStep(MeshSite site, String step, String waitingFor) {
        var shown = new AtomicReference<String>();
        mesh.awaitUntil(site + " shows the step " + step + ", waiting for " + waitingFor, () -> {
            site.root().rows("ADMIN SHOW BDR DDL").stream()
                    .filter(row -> row.get(7).equals(step) && row.get(8).contains(waitingFor))
                    .forEach(row -> shown.set(row.get(8)));
            return shown.get() != null;
        });
        return shown.get();
    }

    List<String> fences(MeshSite site) throws SQLException {
        return site
                .direct()
                .rows(
                        "SELECT DISTINCT EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = '"
                                + schema + "' AND TRIGGER_NAME LIKE '\\_bdr%' ORDER BY 1")
                .stream()
                .map(List::getFirst)
                .toList();
    }

    /** Whether it shows no statement under way, and has no fence. */
    boolean isIdle(MeshSite site) throws SQLException {
        return site.root().rows("ADMIN SHOW BDR DDL").stream()
                        .allMatch(row -> row.get(7).isEmpty() && !row.get(6).equals("running"))
                && fences(site).isEmpty();
    }

    /** Waits until nothing is held, then compares definitions and rows. */
    void awaitSettled() throws SQLException {
        for (MeshSite site : mesh.sites()) {
            mesh.awaitUntil(site + " holds nothing", () -> isIdle(site));
        }
        mesh.awaitEqual(schema);

        assertSameDefinitions();
    }

    /** Without waiting. Fences count as a difference. */
    void assertSameDefinitions() throws SQLException {
        List<String> wanted = definitions(mesh.east());
        for (MeshSite site : mesh.sites().subList(1, mesh.sites().size())) {
            assertThat(definitions(site)).as("at %s", site).isEqualTo(wanted);
        }
    }

    List<String> definitions(MeshSite site) throws SQLException {
        try (Connection connection = direct(site).connect()) {
            List<String> found = new ArrayList<>();
            for (String table : Queries.column(connection, "SHOW TABLES")) {
                found.add(Queries.rows(connection, "SHOW CREATE TABLE " + ObjectName.quote(table))
                        .getFirst()
                        .get(1)
                        .replaceAll(" AUTO_INCREMENT=\\d+", ""));
            }
            Queries.rows(connection, "SHOW TRIGGERS")
                    .forEach(trigger -> found.add(trigger.subList(0, 5).toString()));
            found.add(Queries.value(connection, "SELECT @@collation_database"));
            return found;
        }
    }
}
