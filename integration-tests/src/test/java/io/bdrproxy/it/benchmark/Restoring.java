package io.bdrproxy.it.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.benchmark.Bench.Sample;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Restoring what the server's own dump tool wrote, through its own client, with the role unset as a restore needs. */
final class Restoring {
    private static final String SCHEMA = "restored";

    private record Dump(String name, int tables, int rows) {}

    private static final List<Dump> DUMPS =
            List.of(new Dump("40 tables of 50 rows", 40, 50), new Dump("one table of 100,000 rows", 1, Load.ROWS));

    private Restoring() {}

    static Table take(Bench bench) throws Exception {
        Table table = new Table(
                "Restoring a dump",
                "Dump",
                "MB",
                "Direct, s",
                "HAProxy, s",
                "bdr-proxy, s",
                "Time ratio (range)",
                "HAProxy CPU, ms",
                "bdr-proxy CPU, ms");
        Login admin = bench.login(bench.proxy);
        admin.execute("ADMIN UNSET BDR ROLE");
        for (Dump dump : DUMPS) {
            if (bench.plan.chooses(dump.name())) {
                System.err.println("Restoring a dump: " + dump.name());
                byte[] script = write(bench, dump);
                restore(bench, bench.proxy, dump, script);
                Map<Route, List<Sample>> samples = Comparison.inTurn(
                        bench.plan,
                        List.of(bench.direct, bench.haproxy, bench.proxy),
                        route -> restore(bench, route, dump, script));
                List<Sample> theirs = samples.get(bench.haproxy);
                List<Sample> ours = samples.get(bench.proxy);
                table.add(
                        dump.name(),
                        script.length / 1048576.0,
                        Series.of(samples.get(bench.direct), Sample::seconds).median(),
                        Series.of(theirs, Sample::seconds).median(),
                        Series.of(ours, Sample::seconds).median(),
                        Comparison.ratio(ours, theirs, Sample::seconds),
                        Series.of(theirs, Sample::growth).median() / 1e6,
                        Series.of(ours, Sample::growth).median() / 1e6);
            }
        }
        admin.execute("ADMIN SET BDR ROLE PRIMARY");
        bench.login(bench.direct).execute("DROP DATABASE IF EXISTS " + SCHEMA);
        return table;
    }

    /** One row in a thousand has a semicolon before a word that could begin a statement, as real text does. */
    private static byte[] write(Bench bench, Dump dump) throws SQLException {
        Login direct = bench.login(bench.direct);
        direct.execute("DROP DATABASE IF EXISTS " + SCHEMA, "CREATE DATABASE " + SCHEMA);
        for (int number = 0; number < dump.tables(); number++) {
            String name = SCHEMA + ".orders_" + number;
            direct.execute(
                    "CREATE TABLE " + name
                            + " (id INT PRIMARY KEY, customer INT, mail VARCHAR(80), note TEXT, KEY (customer))",
                    "INSERT INTO " + name + " SELECT id, k, CONCAT('customer_', k, '@shop.example'),"
                            + " CONCAT(pad, IF(id % 1000 = 0, ' Fragile; use the side door.', ' It''s paid; no receipt.'))"
                            + " FROM sbtest1 ORDER BY id LIMIT " + dump.rows());
        }
        Command command = Command.client(Client.dump(bench.database.kind()), direct);
        if (bench.database.kind() == ServerKind.MYSQL) {
            command.arguments("--set-gtid-purged=OFF");
        }
        return command.arguments(SCHEMA).run().success().getBytes(UTF_8);
    }

    private static Sample restore(Bench bench, Route route, Dump dump, byte[] script) throws Exception {
        boolean mySql = bench.database.kind() == ServerKind.MYSQL;
        Command client = Command.client(Client.shell(bench.database.kind()), bench.login(route))
                .arguments(mySql ? "--ssl-mode=DISABLED" : "--skip-ssl", SCHEMA)
                .input(script);
        String lastTable = SCHEMA + ".orders_" + (dump.tables() - 1);
        bench.login(bench.direct).execute("TRUNCATE " + lastTable);
        var clock = new CpuClock(route.pid());
        long before = clock.nanos();
        long start = System.nanoTime();
        client.run().success();
        var sample = new Sample(1, (System.nanoTime() - start) / 1e9, clock.nanos() - before);
        assertThat(bench.login(bench.direct).value("SELECT COUNT(*) FROM " + lastTable))
                .isEqualTo(Integer.toString(dump.rows()));
        return sample;
    }
}
