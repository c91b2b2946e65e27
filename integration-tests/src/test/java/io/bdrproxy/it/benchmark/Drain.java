package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.MeshSite;
import java.sql.SQLException;
import java.util.List;

/** How long a link and the servers' own replication take over one backlog, each with the machine to itself. */
final class Drain {
    /** The tuned replica tries one of these in each round, and its best time counts. */
    private static final List<Integer> WORKERS = List.of(1, 4, 16);

    private Drain() {}

    static Table take(LinkBench bench) throws Exception {
        var table = new Table(
                "Draining a backlog",
                "Load",
                "Transactions",
                "Link, s",
                "Default applier, s",
                "Ratio",
                "Range",
                "Best tuned, s",
                "Ratio",
                "Link's process, CPU s",
                "Its server, CPU s");
        for (Backlog backlog : Backlog.all()) {
            if (backlog.name().contains(bench.plan.only())) {
                take(bench, backlog, table);
            }
        }
        return table;
    }

    private static void take(LinkBench bench, Backlog backlog, Table table) throws Exception {
        MeshSite west = bench.mesh.west();
        String schema = backlog.prepare(bench.mesh);
        bench.awaitReplicas();
        var process = new CpuClock(west.proxy().process().pid());
        var server = new CpuClock(west.database().server().pid().orElse(0));
        var link = new Series();
        var own = new Series();
        var ratio = new Series();
        var tuned = new Series();
        var processCpu = new Series();
        var serverCpu = new Series();
        for (int round = 0; round < bench.plan.rounds(); round++) {
            // The replicas go on fetching, so that only their applying is timed. The link has to connect and fetch too.
            west.root().execute("ADMIN PAUSE BDR LINK east");
            bench.replica.root().execute("STOP REPLICA SQL_THREAD");
            tune(bench.tuned, WORKERS.get(round % WORKERS.size()));
            backlog.write(bench.mesh.east().direct().in(schema), round);
            String marker = bench.mark();

            long processBefore = process.nanos();
            long serverBefore = server.nanos();
            double linkSeconds =
                    LinkBench.secondsUntil(west.root(), "ADMIN RESUME BDR LINK east", west.database(), marker);
            processCpu.add((process.nanos() - processBefore) / 1e9);
            serverCpu.add((server.nanos() - serverBefore) / 1e9);
            bench.mesh.awaitCaughtUp();
            double ownSeconds =
                    LinkBench.secondsUntil(bench.replica.root(), "START REPLICA SQL_THREAD", bench.replica, marker);
            double tunedSeconds =
                    LinkBench.secondsUntil(bench.tuned.root(), "START REPLICA SQL_THREAD", bench.tuned, marker);
            link.add(linkSeconds);
            own.add(ownSeconds);
            tuned.add(tunedSeconds);
            ratio.add(ownSeconds / linkSeconds);
            System.err.printf(
                    "%s: link %.2f s, default %.2f s, tuned %.2f s%n",
                    backlog.name(), linkSeconds, ownSeconds, tunedSeconds);
        }
        bench.mesh.awaitEqual(schema);
        table.add(
                backlog.name(),
                "%,d".formatted(backlog.transactions()),
                link.median(),
                own.median(),
                ratio.median(),
                "%.1f–%.1f".formatted(ratio.lowest(), ratio.highest()),
                tuned.lowest(),
                tuned.lowest() / link.median(),
                processCpu.median(),
                serverCpu.median());
    }

    private static void tune(Database replica, int workers) throws SQLException {
        replica.root()
                .execute(
                        "STOP REPLICA",
                        replica.kind() == ServerKind.MARIADB
                                ? "SET GLOBAL slave_parallel_threads = " + (workers == 1 ? 0 : workers)
                                : "SET GLOBAL replica_parallel_workers = " + workers,
                        "START REPLICA IO_THREAD");
    }
}
