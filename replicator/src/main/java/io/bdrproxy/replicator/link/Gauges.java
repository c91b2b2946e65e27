package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** What a link reports to its own process, and to the log. Other threads read it. */
final class Gauges {
    private static final Logger LOG = LoggerFactory.getLogger(Link.class);

    private final String source;
    private final InstantSource clock;
    private final LongAdder transactions = new LongAdder();
    private final LongAdder rows = new LongAdder();
    private final LongAdder conflicts = new LongAdder();
    private volatile LinkState state = LinkState.DISCONNECTED;
    private volatile boolean working;
    private volatile boolean positioned;
    private volatile double retentionSeconds = Double.NaN;

    /** The commit time from which the link may lack transactions: 0 if it lacks none, and -1 if that is not known. */
    private volatile long behindSince = -1;

    private String logged = "";

    Gauges(String source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
    }

    LinkStatus status() {
        long since = behindSince;
        double lag = since < 0 ? Double.NaN : since == 0 ? 0 : lagMicros(since) / 1e6;
        return new LinkStatus(
                source,
                state,
                working,
                positioned,
                lag,
                transactions.sum(),
                rows.sum(),
                conflicts.sum(),
                Math.max(0, retentionSeconds - lag));
    }

    long lagMicros(long committedMicros) {
        return Math.max(1, ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()) - committedMicros);
    }

    void applied(long moreTransactions, long moreRows, long moreConflicts) {
        transactions.add(moreTransactions);
        rows.add(moreRows);
        conflicts.add(moreConflicts);
    }

    void behindSince(long committedMicros) {
        behindSince = committedMicros;
    }

    void retention(Optional<Duration> period) {
        retentionSeconds = period.map(time -> (double) time.toSeconds()).orElse(Double.POSITIVE_INFINITY);
    }

    void working(boolean now) {
        working = now;
    }

    /** Takes all that it can from the row, while this copy is not applying. */
    void idleAt(LinkRow row) {
        positioned = row.positioned() || row.removed();
        boolean current = !working && row.state() == LinkState.RUNNING && !row.paused() && row.lagMicros() == 0;
        behindSince = current ? 0 : row.committedAt() == 0 ? -1 : row.committedAt();
    }

    void state(LinkState next, String reason) {
        state = next;
        String line = next.label() + (reason.isEmpty() ? "" : ": " + reason.replaceAll("\\p{Cntrl}", " "));
        if (!line.equals(logged)) {
            logged = line;
            boolean well = next == LinkState.RUNNING || next == LinkState.PAUSED;
            LOG.atLevel(well ? Level.INFO : Level.WARN).log("The link from {} is {}", source, line);
        }
    }
}
