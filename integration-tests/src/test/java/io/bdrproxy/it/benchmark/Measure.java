package io.bdrproxy.it.benchmark;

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
    VERIFY;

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
            case DRAIN -> Drain.take(benches.links());
            case LAG -> Lag.take(benches.links());
            case PLUGINS -> PluginDrain.take(benches.links());
            case VERIFY -> Verification.take(benches);
        };
    }
}
