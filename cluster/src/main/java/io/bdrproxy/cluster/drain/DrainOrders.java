package io.bdrproxy.cluster.drain;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.link.Holding;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.Questions;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code ADMIN DRAIN BDR SITE} and {@code ADMIN RESUME BDR SITE}. */
public final class DrainOrders {
    private static final Logger LOG = LoggerFactory.getLogger(DrainOrders.class);
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(100);

    /** Every proxy looks once a second, so by this time each has ended its sessions or is on record as holding out. */
    private static final Duration NOTICE = Duration.ofMillis(2500);

    /** A proxy that has not renewed its row for this long has died, and its sessions with it, unless it is still connected. */
    private static final int HOLDOUT_SECONDS = 10;

    private final Site site;
    private final DrainWatch watch;
    private final Questions questions;

    public DrainOrders(Site site, DrainWatch watch) {
        this.site = site;
        this.watch = watch;
        this.questions = new Questions(site);
    }

    /** Returns once no proxy has a session that could write, and the other sites have all that was written here. */
    public void drain(String user) throws SiteException {
        site.use(connection -> Queries.update(
                connection,
                "INSERT IGNORE INTO _bdr.drain (site, drained_by, drained_at) VALUES (?, ?, UTC_TIMESTAMP(6))",
                site.name(),
                user));
        LOG.info("{} drained the site", user);
        site.use(watch::look);

        long start = System.nanoTime();
        Map<String, Holding> earlier = Map.of();
        while (true) {
            boolean noticed = System.nanoTime() - start > NOTICE.toNanos();
            // Before the sites are asked, so that whatever ends meanwhile is in their answers.
            List<String> obstacles = new ArrayList<>(holdouts());
            obstacles.addAll(openWrites());
            List<String> peers = site.use(connection -> LinkRow.all(connection, site.name())).stream()
                    .filter(link -> !link.removed())
                    .map(LinkRow::source)
                    .toList();
            Map<String, Holding> held = questions.ask(peers, site.name());
            obstacles.addAll(holdouts());
            obstacles.addAll(shortfalls(earlier, held));
            if (noticed && obstacles.isEmpty()) {
                return;
            }
            if (System.nanoTime() - start > DEADLINE.toNanos() && !obstacles.isEmpty()) {
                throw new SiteException("The site is drained, but it is not safe to stop yet; run the statement again"
                        + " to wait longer. " + obstacles.stream().distinct().collect(joining(" ")));
            }
            earlier = held;
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    public void resume(String user) throws SiteException {
        site.use(connection -> {
            Queries.update(connection, "DELETE FROM _bdr.drain WHERE site = ?", site.name());
            return Queries.update(connection, "DELETE FROM _bdr.drain_holdout WHERE site = ?", site.name());
        });
        LOG.info("{} resumed the site", user);
        site.use(watch::look);
    }

    private List<String> holdouts() throws SiteException {
        return site.use(connection -> {
            if (!DrainWatch.read(connection, site.name())) {
                throw new SiteException("The site is not drained: it was resumed while this statement waited.");
            }
            return Queries.list(
                    connection,
                    """
                    SELECT proxy, sessions FROM _bdr.drain_holdout
                    WHERE site = ? AND (seen_at > UTC_TIMESTAMP(6) - INTERVAL ? SECOND OR thread_id IN (
                      SELECT ID FROM information_schema.PROCESSLIST WHERE USER = SUBSTRING_INDEX(USER(), '@', 1)))
                    ORDER BY sessions DESC LIMIT 2""",
                    row -> "The proxy on " + row.getString(1) + " has sessions in a transaction or a statement: "
                            + row.getInt(2) + ".",
                    site.name(),
                    HOLDOUT_SECONDS);
        });
    }

    /**
     * The server knows these also for a direct client, and for a proxy that is frozen or has not heard of the drain. A
     * prepared XA transaction outlasts its session.
     */
    private List<String> openWrites() throws SiteException {
        return site.use(connection -> Queries.list(
                connection,
                """
                SELECT ID, USER, HOST FROM information_schema.INNODB_TRX
                LEFT JOIN information_schema.PROCESSLIST ON ID = trx_mysql_thread_id
                WHERE trx_rows_modified > 0 AND (trx_mysql_thread_id = 0 OR USER <> SUBSTRING_INDEX(USER(), '@', 1))
                ORDER BY ID LIMIT 2""",
                row -> row.getString(1) == null
                        ? "A transaction with no session has writes that it has not committed; see XA RECOVER."
                        : "Thread " + row.getString(1) + ", of " + row.getString(2) + " at " + row.getString(3)
                                + ", has writes that it has not committed."));
    }

    /** A site that has caught up twice with the same write shows that nothing writes here behind the proxies' backs. */
    private static List<String> shortfalls(Map<String, Holding> earlier, Map<String, Holding> held) {
        List<String> found = new ArrayList<>();
        held.forEach((peer, holding) -> {
            switch (holding) {
                case Holding.Unknown(String why) -> found.add("The site " + peer + " cannot be asked: " + why + ".");
                case Holding.NoLink none -> {}
                case Holding.Linked link when link.removed() -> {}
                case Holding.Linked link
                when !link.lack().isEmpty() -> found.add("The site " + peer + " " + link.lack() + ".");
                case Holding.Linked link -> {
                    if (!(earlier.get(peer) instanceof Holding.Linked before && before.applied() == link.applied())) {
                        found.add("The site " + peer + " keeps getting new writes, from events or from clients that"
                                + " bypass the proxies.");
                    }
                }
            }
        });
        return found;
    }
}
