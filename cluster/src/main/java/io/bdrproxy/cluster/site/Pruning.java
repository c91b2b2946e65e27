package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.link.LinkHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Says when a process prunes the site's history, and does so. It belongs to the thread that tends the site. */
final class Pruning {
    private static final int FEWEST_SECONDS = 200;
    private static final int MOST_SECONDS = 400;
    /** As when the server has turned read-only for a switchover. */
    private static final int SECONDS_AFTER_FAILURE = 20;

    private final String site;
    private final Stamps stamps;
    private long dueNanos = System.nanoTime();

    Pruning(String site, Stamps stamps) {
        this.site = site;
        this.stamps = stamps;
    }

    /** A backlog is worked off a part at each look, so that the site's other chores are not kept waiting. */
    void look(Connection connection, boolean atOnce) throws SQLException {
        if (System.nanoTime() - dueNanos < 0 && !atOnce) {
            return;
        }
        dueIn(SECONDS_AFTER_FAILURE);
        stamps.prune(connection);
        boolean more = LinkHistory.USUAL.prune(connection, site);
        // At random, so that a hundred sidecars do not prune together.
        dueIn(more ? 0 : ThreadLocalRandom.current().nextInt(FEWEST_SECONDS, MOST_SECONDS));
    }

    private void dueIn(int seconds) {
        dueNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    }
}
