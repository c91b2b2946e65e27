package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleIT {
    private static final int PROBES = 200;

    @TempDir
    private Path directory;

    @Test
    void waitsForTheDatabaseAndFollowsARotatedPasswordWithoutShowingOne() throws Exception {
        try (Database database = Database.start(Needs.anyKind(), ServerOptions.DEFAULT)) {
            Path password = Files.writeString(directory.resolve("password"), ProxyConfiguration.SERVICE_PASSWORD);
            ProxyConfiguration configuration = Proxy.on(database)
                    .createServiceAccount()
                    .set("backend.password", null)
                    .set("backend.password_file", password)
                    .environment("BDR_LOG_LEVEL", "trace");
            database.server().execute("ALTER USER bdr IDENTIFIED BY 'rotated-Secret'");
            database.server().stop();

            try (Proxy proxy = configuration.launch()) {
                String seen = awaitUnready(proxy, "Connection refused");
                assertThat(proxy.get("/livez").statusCode()).isEqualTo(200);
                assertThat(proxy.get("/metrics").body()).contains("bdr_ready 0");

                database.server().start();
                seen += awaitUnready(proxy, "Access denied");
                Files.writeString(password, "rotated-Secret\n");
                proxy.awaitReady();

                assertThat(proxy.root().value("SELECT 1")).isEqualTo("1");
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(proxy.root().as("root", "wrong-Secret")::connect);
                assertThat(seen + proxy.get("/metrics").body() + proxy.log())
                        .doesNotContain("-Secret", database.root().password());
            }
        }
    }

    /** The waits have their full length only in a thorough build. */
    @Test
    void outwaitsALateNameALateServerAndAnOutageAndProbesNeverDial() throws Exception {
        boolean thorough = Boolean.getBoolean("bdr.thorough");
        try (var names = new DnsServer();
                Database database = Database.start(Needs.anyKind(), ServerOptions.DEFAULT)) {
            int port = database.root().port();
            ProxyConfiguration configuration = Proxy.on(database)
                    .createServiceAccount()
                    .set("backend.address", "db.test:" + port)
                    .set("dns.servers", names.setting());
            database.server().stop();

            try (Proxy proxy = configuration.launch()) {
                staysAliveAndUnready(proxy, "db.test", thorough ? 10 : 0);
                names.awaitLookups("db.test", 1);
                names.point("db.test", Loopback.HOST);
                database.server().start();
                proxy.awaitReady();
                assertThat(proxy.root().value("SELECT 1")).isEqualTo("1");

                try (Connection root = database.root().connect()) {
                    long before = work(root);
                    for (int i = 0; i < PROBES; i++) {
                        for (String path : List.of("/livez", "/readyz", "/metrics")) {
                            assertThat(proxy.get(path).statusCode()).isEqualTo(200);
                        }
                    }
                    assertThat(work(root) - before)
                            .as("the background's looks alone")
                            .isLessThan(PROBES);
                }

                if (thorough) {
                    database.server().kill();
                    staysAliveAndUnready(proxy, ":" + port, 60);
                    database.server().start();
                    proxy.awaitReady();
                    assertThat(proxy.root().value("SELECT 1")).isEqualTo("1");
                }
            }
        }
    }

    /** The connections and the statements that the server has had. */
    private static long work(Connection root) throws SQLException {
        return Queries.rows(
                        root,
                        "SHOW GLOBAL STATUS WHERE variable_name IN ('Connections', 'Questions', 'Com_admin_commands')")
                .stream()
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    }

    private static void staysAliveAndUnready(Proxy proxy, String reason, int seconds) {
        awaitUnready(proxy, reason);
        await().during(Duration.ofSeconds(seconds))
                .atMost(Duration.ofSeconds(seconds + 30L))
                .pollInterval(Duration.ofMillis(250))
                .failFast(() -> assertThat(proxy.get("/livez").statusCode()).isEqualTo(200))
                .untilAsserted(
                        () -> assertThat(proxy.get("/readyz").statusCode()).isEqualTo(503));
        awaitUnready(proxy, reason);
    }

    @Test
    void sigtermLetsATransactionFinishAndExitsWithZero() throws Exception {
        Database database = Database.shared(Needs.anyKind());
        Login direct = database.newSchema();
        direct.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        try (Proxy proxy = Proxy.on(database).start();
                Connection idle = direct.through(proxy).connect();
                Connection busy = direct.through(proxy).connect()) {
            Queries.execute(busy, "BEGIN", "INSERT INTO t VALUES (1)");

            proxy.process().signal("TERM");
            awaitUnready(proxy, "shutting down");
            await().until(() -> !idle.isValid(5));
            Queries.execute(busy, "INSERT INTO t VALUES (2)", "COMMIT");

            assertThat(proxy.process().awaitExit().exitCode()).isZero();
            assertThat(proxy.log())
                    .as("the idle session did not use up the time to drain")
                    .doesNotContain("still busy");
            assertThat(direct.value("SELECT COUNT(*) FROM t")).isEqualTo("2");
        }
    }

    private static String awaitUnready(Proxy proxy, String reason) {
        HttpResponse<String> reply = await().ignoreExceptions()
                .until(() -> proxy.get("/readyz"), now -> now.body().contains(reason));
        assertThat(reply.statusCode()).isEqualTo(503);
        return reply.body();
    }
}
