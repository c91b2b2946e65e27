package io.bdrproxy.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ReplicatedPair;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Moving idle sessions, each with a setting and a prepared statement, to a new master. The baseline is a pool that opens
 * as many again itself, direct, on eight threads.
 */
final class Moves {
    private static final List<Integer> SESSIONS = List.of(10, 1000);
    private static final int POOL_THREADS = 8;

    private Moves() {}

    static Table take(ReplicatedPair pair, Plan plan) throws Exception {
        Table table = new Table(
                "Moving sessions to a new master",
                "Sessions",
                "Opened again direct, ms",
                "Moved, from the first login to the last prepare, ms",
                "Moved, from the change of the name, ms",
                "bdr-proxy CPU for each, µs");

        DnsServer dns = pair.dns();
        Database first = pair.master();
        Database second = pair.replica();
        try (dns;
                first;
                second) {
            String schema = first.newSchema().schema();
            Login app = first.newUser("ALL ON " + schema + ".*").in(schema);
            try (Proxy proxy = Route.asLaunched(pair.proxy())
                    .set("accounts", List.of(Map.of("user", app.user(), "password", app.password())))
                    .start()) {
                for (int sessions : SESSIONS) {
                    String name = "%,d".formatted(sessions);
                    if (plan.chooses(name)) {
                        System.err.println("Moving sessions: " + name);
                        measure(table, plan, pair, proxy, app, sessions);
                    }
                }
            }
        }
        return table;
    }

    private static void measure(Table table, Plan plan, ReplicatedPair pair, Proxy proxy, Login app, int count)
            throws Exception {
        Series reopened = new Series();
        Series moving = new Series();
        Series whole = new Series();
        Series cpu = new Series();
        List<PreparedStatement> sessions = open(app.through(proxy), count);
        for (int round = 0; round < plan.rounds(); round++) {
            pair.awaitReplica();
            Login successor =
                    pair.replica().root().as(app.user(), app.password()).in(app.schema());
            List<PreparedStatement> pool = new ArrayList<>();
            reopened.time(() -> pool.addAll(open(successor, count)));
            close(pool);
            try (Connection observer = pair.replica().root().connect()) {
                String arrivals =
                        "SELECT COUNT(*) > 0 FROM information_schema.processlist WHERE user = '" + app.user() + "'";
                until(() -> Queries.value(observer, arrivals).equals("0"));
                var clock = new CpuClock(proxy.process().pid());
                long before = clock.nanos();
                pair.switchOver();
                whole.time(() -> {
                    until(() -> Queries.value(observer, arrivals).equals("1"));
                    moving.time(() -> until(() -> prepared(observer) >= count));
                });
                cpu.add((clock.nanos() - before) / 1e3 / count);
                String server = Queries.value(observer, "SELECT @@server_id");
                for (PreparedStatement session : sessions) {
                    assertThat(Queries.rows(session.executeQuery())).containsExactly(List.of(server, "+02:00"));
                }
            }
            pair.rejoin();
        }
        close(sessions);
        table.add("%,d".formatted(count), reopened.median(), moving.median(), whole.median(), cpu.median());
    }

    private static int prepared(Connection observer) throws SQLException {
        return Integer.parseInt(Queries.rows(observer, "SHOW GLOBAL STATUS LIKE 'Prepared_stmt_count'")
                .getFirst()
                .getLast());
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    private static List<PreparedStatement> open(Login login, int count) throws Exception {
        Callable<PreparedStatement> session = () -> {
            Connection connection = login.connect(Driver.MYSQL, Driver.MYSQL.tls(false), "useServerPrepStmts=true");
            Queries.execute(connection, "SET time_zone = '+02:00'");
            return connection.prepareStatement("SELECT @@server_id, @@time_zone");
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(POOL_THREADS)) {
            return threads.invokeAll(Collections.nCopies(count, session)).stream()
                    .map(Future::resultNow)
                    .toList();
        }
    }

    private static void close(List<PreparedStatement> sessions) throws SQLException {
        for (PreparedStatement session : sessions) {
            session.getConnection().close();
        }
    }
}
