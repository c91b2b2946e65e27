package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.MeshSite;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** How long links and the servers' own replication take over one backlog, each with the machine to itself. */
final class Drain {
    /** The tuned replicas try one of these in each round, and their best time counts. */
    private static final List<Integer> WORKERS = List.of(4, 1, 16);

    /** One of the three that drain, over all rounds. */
    private static final class Contender {
        private final List<Login> orders;
        private final String start;
        private final List<Database> servers;
        private final Series seconds = new Series();
        private final Series cpu = new Series();

        Contender(List<Login> orders, String start, List<Database> servers) {
            this.orders = orders;
            this.start = start;
            this.servers = servers;
        }

        static Contender applier(List<Database> replicas) {
            return new Contender(replicas.stream().map(Database::root).toList(), "START REPLICA SQL_THREAD", replicas);
        }

        double drain(String marker) throws Exception {
            List<CpuClock> clocks = servers.stream()
                    .map(server -> new CpuClock(server.server().pid().orElse(0)))
                    .toList();
            double before = cpuSeconds(clocks);
            double taken = LinkBench.secondsUntil(orders, start, servers, marker);
            cpu.add(cpuSeconds(clocks) - before);
            seconds.add(taken);
            return taken;
        }
    }

    private Drain() {}

    static Table take(LinkBench bench, String title, List<Backlog> backlogs) throws Exception {
        warmUp(bench);
        Table table = heading(title);
        for (Backlog backlog : backlogs) {
            take(bench, backlog, bench.plan.rounds(), table);
        }
        return table;
    }

    /** A new process spends most of its first backlog compiling. The replicas only have to get through it. */
    private static void warmUp(LinkBench bench) throws Exception {
        String flushing = "SET GLOBAL sync_binlog = %1$d, GLOBAL innodb_flush_log_at_trx_commit = %1$d";
        for (Database replica : bench.replicas) {
            replica.root().execute(flushing.formatted(0));
        }
        System.err.println("Warming up");
        take(bench, Backlogs.PAYMENTS, 1, heading(""));
        for (Database replica : bench.replicas) {
            replica.root().execute(flushing.formatted(1));
        }
    }

    private static Table heading(String title) {
        return new Table(
                title,
                "Load",
                "Transactions",
                "Link, s",
                "Default applier, s",
                "Ratio",
                "Best tuned, s",
                "Ratio",
                "Link's process, CPU s",
                "Its server, CPU s",
                "Default applier, CPU s");
    }

    private static void take(LinkBench bench, Backlog backlog, int rounds, Table table) throws Exception {
        String schema = backlog.prepare(bench.mesh, bench.plan);

        List<MeshSite> targets = bench.targets();
        List<CpuClock> processes = targets.stream()
                .map(site -> new CpuClock(site.proxy().process().pid()))
                .toList();
        var link = new Contender(
                targets.stream().map(MeshSite::root).toList(),
                "ADMIN RESUME BDR LINK east",
                targets.stream().map(MeshSite::database).toList());
        Contender own = Contender.applier(bench.replicas);
        Contender tuned = Contender.applier(bench.tuned);
        var ratio = new Series();
        var processCpu = new Series();
        for (int round = 0; round < rounds; round++) {
            bench.rotateLogs();
            bench.awaitReplicas();
            holdBack(bench, WORKERS.get(round % WORKERS.size()));
            backlog.write(bench.mesh.east(), schema, bench.plan, round);
            String marker = bench.mark();

            double before = cpuSeconds(processes);
            double linkSeconds = link.drain(marker);
            processCpu.add(cpuSeconds(processes) - before);
            bench.mesh.awaitCaughtUp();
            double ownSeconds = own.drain(marker);
            ratio.add(ownSeconds / linkSeconds);
            System.err.printf(
                    "%s: link %.2f s, default %.2f s, tuned %.2f s%n",
                    backlog.name(), linkSeconds, ownSeconds, tuned.drain(marker));
        }
        bench.mesh.awaitEqual(schema);
        table.add(
                backlog.name(),
                "%,d".formatted(backlog.length(bench.plan)),
                link.seconds.median(),
                own.seconds.median(),
                ratio.median(),
                tuned.seconds.lowest(),
                tuned.seconds.lowest() / link.seconds.median(),
                processCpu.median(),
                link.cpu.median(),
                own.cpu.median());
    }

    /** The replicas go on fetching, so that only their applying is timed. A link has to connect and fetch too. */
    private static void holdBack(LinkBench bench, int workers) throws SQLException {
        for (MeshSite target : bench.targets()) {
            target.root().execute("ADMIN PAUSE BDR LINK east");
        }
        for (Database replica : bench.replicas) {
            replica.root().execute("STOP REPLICA SQL_THREAD");
        }
        for (Database replica : bench.tuned) {
            replica.root()
                    .execute(
                            "STOP REPLICA",
                            replica.kind() == ServerKind.MARIADB
                                    ? "SET GLOBAL slave_parallel_threads = " + (workers == 1 ? 0 : workers)
                                    : "SET GLOBAL replica_parallel_workers = " + workers,
                            "START REPLICA IO_THREAD");
        }
    }

    private static double cpuSeconds(List<CpuClock> clocks) throws IOException {
        long nanos = 0;
        for (CpuClock clock : clocks) {
            nanos += clock.nanos();
        }
        return nanos / 1e9;
    }
}
