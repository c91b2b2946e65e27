package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.link.LinkHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;

/** Says when a process prunes the site's history, and does so. It belongs to the thread that tends the site. */
final class Pruning {
    private static final int FEWEST_LOOKS = 200;
    private static final int MOST_LOOKS = 400;

    private final String site;
    private final Stamps stamps;
    private int looksLeft;

    Pruning(String site, Stamps stamps) {
        this.site = site;
        this.stamps = stamps;
    }

    /** A backlog is worked off a part at each look, so that the site's other chores are not kept waiting. */
    void look(Connection connection, boolean atOnce) throws SQLException {
        if (--looksLeft > 0 && !atOnce) {
            return;
        }
        // At random, so that a hundred sidecars do not prune together.
        looksLeft = ThreadLocalRandom.current().nextInt(FEWEST_LOOKS, MOST_LOOKS);
        stamps.prune(connection);
        if (LinkHistory.USUAL.prune(connection, site)) {
            looksLeft = 0;
        }
    }
}
