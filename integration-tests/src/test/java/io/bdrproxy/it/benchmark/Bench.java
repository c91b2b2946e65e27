package io.bdrproxy.it.benchmark;

import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** One server with sysbench's table, the three routes to it, and the means to load them. */
final class Bench implements AutoCloseable {
    /** Warm-ups, in samples. The JIT needs about ten seconds at first, and less for each later load. */
    private static final int FIRST_WARM_UP = 10;

    private static final int LATER_WARM_UP = 4;

    final Plan plan;
    final Scratch scratch = Scratch.create();
    final Database database;
    final Route direct;
    final Route haproxy;
    final Route proxy;

    private final Login login;
    private final Connection observer;
    private final Set<Route> warm = new HashSet<>();

    /** Work done, time passed, and the growth of whatever else was watched. */
    record Sample(double work, double seconds, long growth) {
        double rate() {
            return work / seconds;
        }

        double growthPerUnit() {
            return growth / work;
        }
    }

    Bench(ServerKind kind, Plan plan) throws IOException, SQLException {
        this.plan = plan;
        ServerOptions options = ServerOptions.DEFAULT.with("--max-connections=2200", "--innodb-buffer-pool-size=512M");
        database = Database.start(
                kind, kind == ServerKind.MARIADB ? options.with("--plugin-load-add=ha_blackhole") : options);
        login = database.newSchema();
        observer = database.root().connect();
        direct = Route.direct(database);
        haproxy = Route.haproxy(database, scratch);

        // For TLS, sysbench insists on these files in its working directory.
        Certificates certificates = database.server().certificates();
        Files.copy(certificates.authority(), scratch.directory().resolve("cacert.pem"));
        Files.copy(certificates.certificate(), scratch.directory().resolve("client-cert.pem"));
        Files.copy(certificates.key(), scratch.directory().resolve("client-key.pem"));

        sysbench(direct, Load.TABLE)
                .arguments("oltp_read_write", "prepare")
                .run()
                .success();
        login.execute("CREATE TABLE sink (id INT, note VARCHAR(200)) ENGINE=BLACKHOLE");
        login.execute(
                "CREATE USER " + Load.TLS_USER + " IDENTIFIED BY '" + login.password() + "' REQUIRE SSL",
                "GRANT SELECT ON " + login.schema() + ".* TO " + Load.TLS_USER);
        proxy = Route.proxy(database, plan);
    }

    String versions() throws SQLException {
        String relay =
                Command.tool("haproxy", "-v").run().success().replaceFirst("(?s)^(\\S+) version (\\S+).*", "$1 $2");
        String client = Command.tool("sysbench", "--version").run().success().strip();
        return "Server " + Queries.value(observer, "SELECT VERSION()") + "; " + relay + "; " + client;
    }

    Connection connect(Route route) throws SQLException {
        return new Login(login.host(), route.port(), login.user(), login.password(), login.schema()).connect();
    }

    void warmUp(Route route, Load load) throws Exception {
        Duration length = plan.sample().multipliedBy(warm.add(route) ? FIRST_WARM_UP : LATER_WARM_UP);
        sample(route, load, Unit.QUERY, () -> 0L, length);
    }

    Sample sample(Route route, Load load, Unit unit, Callable<Long> watched) throws Exception {
        return sample(route, load, unit, watched, plan.sample());
    }

    /** Measures a window in the middle of a run, so that logins and preparing statements are left out. */
    private Sample sample(Route route, Load load, Unit unit, Callable<Long> watched, Duration length) throws Exception {
        Command command = sysbench(route, load.arguments()).arguments("--time=" + (length.toSeconds() + 60), "run");
        try (Running running = command.start()) {
            running.awaitUntil("sysbench has logged in", () -> running.out().contains("Threads started!"));
            long watchedBefore = watched.call();
            Map<String, Long> before = counters();
            long start = System.nanoTime();
            Thread.sleep(length);
            long growth = watched.call() - watchedBefore;
            Map<String, Long> after = counters();
            double seconds = (System.nanoTime() - start) / 1e9;
            if (!running.isAlive()) {
                throw new IllegalStateException("sysbench failed on " + route.name() + ":\n" + running.out());
            }
            return new Sample(unit.between(before, after), seconds, growth);
        } finally {
            awaitQuiet();
        }
    }

    private void awaitQuiet() {
        String sessions = "SELECT COUNT(*) FROM information_schema.processlist WHERE user <> 'bdr' AND db = '"
                + login.schema() + "'";
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> Queries.value(observer, sessions).equals("0"));
    }

    private Map<String, Long> counters() throws SQLException {
        return Queries.rows(observer, """
                        SHOW GLOBAL STATUS
                        WHERE variable_name IN ('Questions', 'Connections', 'Bytes_sent', 'Bytes_received')""").stream()
                .collect(toMap(List::getFirst, row -> Long.parseLong(row.getLast())));
    }

    private Command sysbench(Route route, List<String> arguments) {
        return Command.tool(
                        "sysbench",
                        "--db-driver=mysql",
                        "--mysql-host=" + login.host(),
                        "--mysql-port=" + route.port(),
                        "--mysql-user=" + login.user(),
                        "--mysql-password=" + login.password(),
                        "--mysql-db=" + login.schema())
                .arguments(arguments.toArray(String[]::new))
                .directory(scratch.directory());
    }

    @Override
    public void close() throws SQLException {
        try (scratch;
                database;
                observer;
                haproxy) {
            proxy.close();
        }
    }
}
