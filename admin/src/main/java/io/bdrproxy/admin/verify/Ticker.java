package io.bdrproxy.admin.verify;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.verify.News;
import java.io.PrintWriter;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Says at intervals where a comparison stands, also while one query or one wait takes long. */
final class Ticker implements AutoCloseable {
    private static final long SECONDS = 2;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());
    private volatile String table = "the schemas";
    private volatile String rows = "";

    Ticker(PrintWriter out) {
        var unused = timer.scheduleAtFixedRate(
                () -> {
                    out.println(Lines.printable("comparing " + table + rows));
                    out.flush();
                },
                SECONDS,
                SECONDS,
                TimeUnit.SECONDS);
    }

    void follow(News news) {
        if (news instanceof News.Begun(ObjectName name, int number, int of)) {
            table = name + " (table " + number + " of " + of + ")";
            rows = "";
        } else if (news instanceof News.Scanned scanned) {
            rows = ": " + Lines.count(scanned.rows(), "row")
                    + (scanned.estimate() > scanned.rows()
                            ? ", about " + 100 * scanned.rows() / scanned.estimate() + "%"
                            : "");
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
