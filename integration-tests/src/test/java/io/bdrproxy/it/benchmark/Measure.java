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
    CLASSIFY;

    Table take(Bench bench) throws Exception {
        return switch (this) {
            case CPU -> new Comparison("CPU per query", Unit.QUERY).take(bench, Load.oltp());
            case TLS ->
                new Comparison("CPU per query over TLS, which HAProxy relays without decrypting", Unit.QUERY)
                        .take(bench, Load.overTls());
            case RESULT ->
                new Comparison("CPU per MB of a large result", Unit.MB_SENT).take(bench, Load.largeResults());
            case INSERTS ->
                new Comparison("CPU per MB of batched INSERTs", Unit.MB_RECEIVED).take(bench, Load.batchedInserts());
            case CONNECT -> new Comparison("Connect, query, close", Unit.CONNECTION).take(bench, Load.reconnecting());
            case HEAP -> HeapAllocation.take(bench);
            case MEMORY -> ResidentMemory.take(bench);
            case DDL -> DdlDelay.take(bench);
            case CLASSIFY -> ClassificationTime.take(bench);
        };
    }
}
