package io.bdrproxy.it.benchmark;

import java.util.Map;

/** A unit of work, as the server's own status counters count it, with the unit of time that suits its cost. */
enum Unit {
    QUERY("queries", "Questions", 1, "µs", 1e3),
    CONNECTION("connections", "Connections", 1, "µs", 1e3),
    MB_SENT("MB", "Bytes_sent", 1 << 20, "ms", 1e6),
    MB_RECEIVED("MB", "Bytes_received", 1 << 20, "ms", 1e6);

    final String plural;
    final String timeUnit;

    private final String counter;
    private final double size;
    private final double nanosPerTimeUnit;

    Unit(String plural, String counter, double size, String timeUnit, double nanosPerTimeUnit) {
        this.plural = plural;
        this.counter = counter;
        this.size = size;
        this.timeUnit = timeUnit;
        this.nanosPerTimeUnit = nanosPerTimeUnit;
    }

    double between(Map<String, Long> before, Map<String, Long> after) {
        return (after.get(counter) - before.get(counter)) / size;
    }

    double time(double nanos) {
        return nanos / nanosPerTimeUnit;
    }
}
