package io.bdrproxy.it.benchmark;

import java.util.List;

/** What can be measured, each by itself. */
enum Measure {
    CPU,
    TLS,
    RESULT,
    INSERTS,
    CONNECT,
    HEAP,
    MEMORY,
    DDL,
    CLASSIFY,
    DRAIN,
    LAG,
    PLUGINS,
    SITES,
    VERIFY,
    LINT,
    START;

    Table take(Benches benches) throws Exception {
        return switch (this) {
            case CPU -> new Comparison("CPU per query", Unit.QUERY).take(benches.proxy(), Load.oltp());
            case TLS ->
                new Comparison("CPU per query over TLS, which HAProxy relays without decrypting", Unit.QUERY)
                        .take(benches.proxy(), Load.overTls());
            case RESULT ->
                new Comparison("CPU per MB of a large result", Unit.MB_SENT).take(benches.proxy(), Load.largeResults());
            case INSERTS ->
                new Comparison("CPU per MB of batched INSERTs", Unit.MB_RECEIVED)
                        .take(benches.proxy(), Load.batchedInserts());
            case CONNECT ->
                new Comparison("Connect, query, close", Unit.CONNECTION).take(benches.proxy(), Load.reconnecting());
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
