package io.bdrproxy.admin.page;

import io.bdrproxy.cluster.link.LinkReport;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.replicator.link.LinkStatus;
import java.time.Duration;

/**
 * One link, into this site or another, as the page shows it.
 *
 * @param lag in seconds; NaN if it is not known
 * @param reason without users' data
 */
record Flow(
        String source,
        String target,
        LinkState state,
        double lag,
        String reason,
        String stoppedAt,
        boolean positioned) {
    private static final int WORRYING_LAG_SECONDS = 60;

    static Flow of(LinkReport link, String target) {
        Duration lag = link.lag();
        return new Flow(
                link.source(),
                target,
                link.state(),
                lag == null ? Double.NaN : lag.toNanos() / 1e9,
                link.error().isEmpty() ? "" : Reasons.withoutValues(link.error(), link.errorIsAboutTransaction()),
                link.stoppedAt(),
                !link.position().isEmpty());
    }

    /** For when the database cannot say. */
    static Flow of(LinkStatus link, String target) {
        return new Flow(link.source(), target, link.state(), link.lagSeconds(), "", "", true);
    }

    Flow lagging(double seconds) {
        return new Flow(source, target, state, seconds, reason, stoppedAt, positioned);
    }

    String title() {
        return source + " → " + target;
    }

    boolean needsAttention() {
        return state != LinkState.RUNNING || !reason.isEmpty() || lag > WORRYING_LAG_SECONDS;
    }
}
