package io.bdrproxy.it.harness;

import java.io.IOException;

/** Reads the program's {@code /metrics}. */
public final class Metrics {
    private Metrics() {}

    /** The sum of a metric's series. */
    public static double of(Proxy proxy, String name) throws IOException, InterruptedException {
        return proxy.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("no metric " + name));
    }
}
