package io.bdrproxy.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The time from a commit's acknowledgement at east until a reader at west sees the row. */
final class Lag {
    private static final int RATE = 500;
    private static final int WARM_UP = RATE * 10;
    private static final int WRITES = WARM_UP + RATE * 20;

    private Lag() {}

    static Table take(LinkBench bench) throws Exception {
        String schema = bench.mesh.newSchema("CREATE TABLE tick (id INT PRIMARY KEY, label VARCHAR(64))");
        bench.orderReplicas("STOP REPLICA");
        var committed = new AtomicLongArray(WRITES);
        long[] seen = new long[WRITES];
        double seconds;
        try (Connection east = bench.mesh.east().direct().in(schema).connect();
                Connection west = bench.mesh.west().direct().in(schema).connect();
                ExecutorService writer = Executors.newSingleThreadExecutor()) {
            Future<Double> writing = writer.submit(() -> write(east, committed));
            long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
            for (int next = 0; next < WRITES; LockSupport.parkNanos(500_000)) {
                assertThat(System.nanoTime()).as("the link keeps up").isLessThan(deadline);
                int last = Integer.parseInt(Queries.value(west, "SELECT IFNULL(MAX(id), -1) FROM tick"));
                Arrays.fill(seen, next, last + 1, System.nanoTime());
                next = last + 1;
            }
            seconds = writing.get();
        }
        bench.orderReplicas("START REPLICA");
        double[] lags = IntStream.range(WARM_UP, WRITES)
                .mapToDouble(i -> (seen[i] - committed.get(i)) / 1e6)
                .sorted()
                .toArray();
        var table = new Table("Lag", "Transactions a second", "Median, ms", "99th percentile, ms", "Longest, ms");
        table.add(WRITES / seconds, lags[lags.length / 2], lags[lags.length * 99 / 100], lags[lags.length - 1]);
        return table;
    }

    /** Returns the seconds that it took. */
    private static double write(Connection east, AtomicLongArray committed) throws SQLException {
        long start = System.nanoTime();
        for (int i = 0; i < WRITES; i++) {
            LockSupport.parkNanos(start + i * 1_000_000_000L / RATE - System.nanoTime());
            Queries.execute(east, "INSERT INTO tick VALUES (" + i + ", SHA2(" + i + ", 256))");
            committed.set(i, System.nanoTime());
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
