package io.bdrproxy.it.benchmark;

import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.election.ElectedPair;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** One server with sysbench's table, the three routes to it, and the means to load them. */
final class Bench implements AutoCloseable {
    /** A process is warm once its compilers take less than this share of its CPU, twice in a row. */
    private static final double COMPILERS_SHARE = 0.02;

    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(20);

    final Plan plan;
    final Scratch scratch = Scratch.create();
    final Database database;
    final Route direct;
    final Route haproxy;
    final Route proxy;

    private final Login login;
    private final Connection observer;
    private Route decrypting;

    /** Work done, time passed, and the growth of whatever else was watched. */
    record Sample(double work, double seconds, long growth) {
        double rate() {
            return work / seconds;
        }

        double growthPerUnit() {
            return growth / work;
        }
    }

    /** It closes the proxy's route, which owns the server. */
    private Bench(Plan plan, Database database, Route proxy) throws IOException, SQLException {
        this.plan = plan;
        this.database = database;
        this.proxy = proxy;
        login = database.newSchema();
        observer = database.root().connect();
        direct = Route.direct(database);
        haproxy = Route.haproxy(database, scratch);
        Sysbench.command(login, scratch.directory())
                .arguments(Sysbench.TABLE.toArray(String[]::new))
                .arguments("oltp_read_write", "prepare")
                .run()
                .success();
    }

    static Bench start(ServerKind kind, Plan plan) throws IOException, SQLException {
        ServerOptions options = ServerOptions.DEFAULT.with(
                "--max-connections=2200", "--innodb-buffer-pool-size=512M", "--skip-name-resolve");
        Database database = Database.start(
                kind,
                options.with(
                        kind == ServerKind.MARIADB
                                ? "--plugin-load-add=ha_blackhole"
                                : "--loose-mysql-native-password=ON"));
        Route proxy = Route.proxy(database, plan);
        var bench = new Bench(plan, database, proxy.then(database::close));
        bench.login.execute("CREATE TABLE sink (id INT, note LONGBLOB) ENGINE=BLACKHOLE");
        bench.prepareForTls();
        return bench;
    }

    /** At a site whose master is elected through Consul, where the proxy watches over every reply. */
    static Bench elected(ServerKind kind, Plan plan) throws Exception {
        var site = new ElectedPair(
                kind, configuration -> Route.asLaunched(configuration).set("accounts", null));
        return new Bench(plan, site.master(), Route.asPrimary(site.proxy(), site::close));
    }

    private void prepareForTls() throws IOException, SQLException {
        // sysbench insists on these files in its working directory.
        Certificates certificates = database.server().certificates();
        Files.copy(certificates.authority(), scratch.directory().resolve("cacert.pem"));
        Files.copy(certificates.certificate(), scratch.directory().resolve("client-cert.pem"));
        Files.copy(certificates.key(), scratch.directory().resolve("client-key.pem"));
        createUser(Load.TLS_USER, "", " REQUIRE SSL");
    }

    /** The accounts for {@link Sysbench#logins}. MariaDB has only the one method, and MySQL 9 only the other. */
    Map<String, String> usersByMethod() throws SQLException {
        Map<String, String> users = new LinkedHashMap<>();
        boolean mySql = database.kind() == ServerKind.MYSQL;
        users.put(mySql ? "caching_sha2" : "native", "");
        if (mySql && Queries.value(observer, "SELECT VERSION()").startsWith("8.")) {
            createUser(Sysbench.NATIVE_USER, " WITH mysql_native_password", "");
            createUser(Sysbench.NATIVE_USER + Load.TLS_USER, " WITH mysql_native_password", " REQUIRE SSL");
            users.put("native", Sysbench.NATIVE_USER);
        }
        return users;
    }

    private void createUser(String user, String method, String requirement) throws SQLException {
        login.execute(
                "CREATE USER IF NOT EXISTS " + user + " IDENTIFIED" + method + " BY '" + login.password() + "'"
                        + requirement,
                "GRANT SELECT ON " + login.schema() + ".* TO " + user);
    }

    Route decrypting() throws IOException {
        if (decrypting == null) {
            decrypting = DecryptingRoute.start(database, scratch.directory());
        }
        return decrypting;
    }

    String versions() throws SQLException {
        String relay =
                Command.tool("haproxy", "-v").run().success().replaceFirst("(?s)^(\\S+) version (\\S+).*", "$1 $2");
        String client = Command.tool("sysbench", "--version").run().success().strip();
        return "Server " + Queries.value(observer, "SELECT VERSION()") + "; " + relay + "; " + client;
    }

    Login login(Route route) {
        return new Login(login.host(), route.port(), login.user(), login.password(), login.schema());
    }

    Connection connect(Route route) throws SQLException {
        return login(route).connect();
    }

    /** In whole samples, since the logins between them also make the JIT compile. */
    void warmUp(Route route, Load load) throws Exception {
        long start = System.nanoTime();
        for (int quiet = 0; quiet < 2 && System.nanoTime() - start < LONGEST_WARM_UP.toNanos(); ) {
            var compilers = new CpuClock(route.pid(), CpuClock.COMPILERS);
            long before = compilers.nanos();
            long all = sample(route, load, Unit.QUERY, new CpuClock(route.pid())::nanos)
                    .growth();
            quiet = compilers.nanos() - before < all * COMPILERS_SHARE ? quiet + 1 : 0;
        }
        System.err.printf("  warmed up for %.1f s%n", (System.nanoTime() - start) / 1e9);
    }

    /** Measures a window in the middle of a run, so that logins and preparing statements are left out. */
    Sample sample(Route route, Load load, Unit unit, Callable<Long> watched) throws Exception {
        Load.Clients clients = load.start(login(route), scratch.directory());
        try (clients) {
            long watchedBefore = watched.call();
            Map<String, Long> before = counters();
            long start = System.nanoTime();
            Thread.sleep(plan.sample());
            long growth = watched.call() - watchedBefore;
            Map<String, Long> after = counters();
            return new Sample(unit.between(before, after), (System.nanoTime() - start) / 1e9, growth);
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

    @Override
    public void close() throws SQLException {
        Route started = decrypting;
        try (scratch;
                proxy;
                haproxy;
                started) {
            observer.close();
        }
    }
}
