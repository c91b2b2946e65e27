package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.Metrics;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.SilentRelay;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.replicator.Failures;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Connections that go silent without closing. */
class SilenceIT {
    /** These connections have no time limit, so the silent ones would hang for ever. */
    @EachKind
    void aSilentConnectionIsCutAndASlowStatementIsNot(ServerKind kind) throws Exception {
        Database server = Database.shared(kind);
        Login account = server.newUser();
        try (var forgetful = new SilentRelay(account);
                var dark = new SilentRelay(account);
                Connection slow = watched(account, account.port());
                Connection reading = watched(account, forgetful.port());
                Connection writing = watched(account, forgetful.port());
                Connection cutOff = watched(account, dark.port())) {
            Queries.execute(reading, "DO GET_LOCK('silent', 0)");
            forgetful.forgetConnections();
            dark.goDark();
            var outcomes = List.of(
                    outcome(slow, "DO SLEEP(7)"),
                    outcome(reading, "DO 1"),
                    outcome(writing, "DO '" + "x".repeat(12 << 20) + "'"),
                    outcome(cutOff, "DO 1"));
            assertThat(outcomes.get(0).get(1, TimeUnit.MINUTES)).isEmpty();
            assertThat(outcomes.get(1).get(1, TimeUnit.MINUTES)).contains("gone silent");
            assertThat(outcomes.get(2).get(1, TimeUnit.MINUTES)).contains("gone silent");
            assertThat(outcomes.get(3).get(1, TimeUnit.MINUTES)).contains("stopped answering");
            assertThat(Queries.value(slow, "SELECT GET_LOCK('silent', 30)")).isEqualTo("1");
        }
    }

    @Test
    @Thorough
    void aTransactionThatIsSlowToArriveShowsAsLag() throws Exception {
        MeshConfiguration servers = Mesh.of(Needs.anyKind(), 2);
        try (var wire = new SilentRelay(servers.database("east").root());
                Mesh mesh = servers.link("east", "west", "address", "127.0.0.1:" + wire.port())
                        .start()) {
            String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, large MEDIUMBLOB)");
            wire.pauseEach(Duration.ofMillis(200));
            mesh.east().in(schema).execute("INSERT INTO t VALUES (1, REPEAT('x', 10000000))");

            mesh.west().awaitLink("east", "shows lag", link -> link.state().equals("running") && link.lag() >= 1);
            assertThat(Metrics.of(mesh.west().proxy(), "bdr_link_lag_seconds")).isGreaterThan(1);
            assertThat(mesh.west().in(schema).rows("SELECT id FROM t")).isEmpty();

            wire.pauseEach(Duration.ZERO);
            mesh.awaitEqual(schema);
            mesh.west().awaitLink("east", "shows no lag", link -> link.lag() == 0);
        }
    }

    @Tag("campaign")
    @EachKind
    void aLinkGoesOnAfterSilenceAtEitherEnd(ServerKind kind) throws Exception {
        MeshConfiguration servers = Mesh.of(kind, 2).patience(Duration.ofSeconds(60));
        try (var toSource = new SilentRelay(servers.database("east").root());
                var toTarget = new SilentRelay(servers.database("west").root());
                Mesh mesh = servers.link("east", "west", "address", "127.0.0.1:" + toSource.port())
                        .process("west", west -> west.set("backend.address", "127.0.0.1:" + toTarget.port()))
                        .start();
                var traffic = new Traffic().fighting()) {
            Traffic.createSchema(mesh.east().root());
            mesh.awaitCaughtUp();
            mesh.sites().forEach(site -> traffic.start(site.direct()));
            for (SilentRelay relay : List.of(toSource, toTarget)) {
                traffic.awaitMore();
                relay.forgetConnections();
                mesh.awaitCaughtUp();
            }
            assertThat(mesh.west().proxy().log())
                    .contains("disconnected: The server of east", "disconnected: This site's server");
            traffic.stop();
            mesh.awaitEqual(Traffic.SCHEMA);
            traffic.assertEachInsertOnce(mesh.west().direct());
        }
    }

    private static Connection watched(Login account, int port) throws SQLException {
        var settings = new BackendSettings(
                new Address(account.host(), port), account.user(), Password.of(account.password()), null);
        return ServiceLogin.watched(settings, new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .getConnection();
    }

    private static CompletableFuture<String> outcome(Connection connection, String sql) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        Queries.execute(connection, sql);
                        return "";
                    } catch (SQLException failure) {
                        return Failures.describe(failure);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
