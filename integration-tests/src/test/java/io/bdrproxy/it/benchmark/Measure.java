package io.bdrproxy.it.benchmark;

import java.util.List;

/** What can be measured, each by itself. */
enum Measure {
    CPU,
    TLS,
    RESULT,
    INSERTS,
    PARAMETERS,
    BATCHES,
    CONNECT,
    RESTORE,
    HEAP,
    MEMORY,
    DDL,
    CLASSIFY,
    CONSUL,
    MOVES,
    DRAIN,
    LAG,
    PLUGINS,
    SITES,
    VERIFY,
    LINT,
    START;

    Table take(Benches benches) throws Exception {
        return switch (this) {
            case CPU -> new Comparison("CPU per query", Unit.QUERY).take(benches.proxy(), Sysbench.oltp());
            case TLS -> new Comparison("CPU per query over TLS", Unit.QUERY).take(benches.proxy(), Sysbench.overTls());
            case RESULT ->
                new Comparison("CPU per MB of a large result", Unit.MB_SENT)
                        .take(benches.proxy(), Sysbench.largeResults());
            case INSERTS ->
                new Comparison("CPU per MB of batched INSERTs", Unit.MB_RECEIVED)
                        .take(benches.proxy(), Sysbench.batchedInserts());
            case CONNECT ->
                new Comparison("Connect, query, close", Unit.CONNECTION)
                        .take(benches.proxy(), Sysbench.logins(benches.proxy().usersByMethod()));
            case PARAMETERS ->
                new Comparison("CPU per MB of a prepared statement's parameters", Unit.MB_RECEIVED)
                        .take(benches.proxy(), JdbcLoad.parameters());
            case BATCHES ->
                new Comparison("CPU per MB of JDBC batches", Unit.MB_RECEIVED)
                        .take(benches.proxy(), JdbcLoad.batches());
            case RESTORE -> Restoring.take(benches.proxy());
            case CONSUL -> {
                try (Bench bench = benches.elected()) {
                    yield new Comparison("CPU per query at a site with Consul", Unit.QUERY)
                            .take(bench, Sysbench.pointSelects());
                }
            }
            case MOVES -> Moves.take(benches.pair(), benches.plan());
            case HEAP -> HeapAllocation.take(benches.proxy());
            case MEMORY -> ResidentMemory.take(benches.proxy());
            case DDL -> DdlDelay.take(benches.proxy());
            case CLASSIFY -> ClassificationTime.take(benches.proxy());
            case DRAIN -> Drain.take(benches.links(2), "Draining a backlog", Backlogs.chosen(benches.plan()));
            case SITES ->
                Drain.take(benches.links(3), "Draining a backlog at two sites of three", List.of(Backlogs.PAYMENTS));
            case LINT -> Linting.take(benches.plan());
            case START -> Start.take(benches);
            case LAG -> Lag.take(benches.links(2));
            case PLUGINS -> PluginDrain.take(benches.links(2));
            case VERIFY -> Verification.take(benches);
        };
    }
}
