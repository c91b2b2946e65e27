package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The operator's orders to the links into a site. An order is only written to the link's row, from which the working
 * copy takes it, so any process of the site can give one.
 */
public final class LinkOrders {
    private static final Logger LOG = LoggerFactory.getLogger(LinkOrders.class);
    private static final Duration OBEDIENCE_WAIT = Duration.ofSeconds(10);

    /** A link may read much of its source's log before it takes a position. */
    private static final Duration START_WAIT = Duration.ofMinutes(10);

    private static final Duration POLL = Duration.ofMillis(20);

    /** A change to a row that is locked. */
    @FunctionalInterface
    private interface Change {
        void make(Connection connection, LinkRow row) throws SQLException, SiteException;
    }

    private final Site site;

    public LinkOrders(Site site) {
        this.site = site;
    }

    /** Each batch locks the link's row first, so nothing is applied once this has returned. */
    public void pause(String name, String user) throws SiteException {
        LinkRow link = change(name, (connection, row) -> set(connection, present(row), "paused = TRUE"));
        LOG.info("{} paused the link from {}", user, link.source());
    }

    /** A link that is stopped tries again. */
    public void resume(String name, String user) throws SiteException {
        LinkRow link = change(name, (connection, row) -> {
            set(connection, present(row), "paused = FALSE");
            // A RESUME often follows a SKIP, and must not take its place.
            if (row.state() == LinkState.STOPPED && row.order().kind() == Order.Kind.NONE) {
                give(connection, row, new Order(Order.Kind.RESUME, "", "", user));
            }
        });
        LOG.info("{} resumed the link from {}", user, link.source());
        awaitObedience(link);
    }

    /** Passes over the transaction at which the link has stopped. */
    public void skip(String name, String user) throws SiteException {
        intervene(name, Order.Kind.SKIP, "", user);
    }

    /** Runs the SQL in place of the transaction at which the link has stopped. */
    public void replace(String name, String sql, String user) throws SiteException {
        intervene(name, Order.Kind.REPLACE, sql, user);
    }

    private void intervene(String name, Order.Kind kind, String text, String user) throws SiteException {
        LinkRow before = change(name, (connection, row) -> {
            if (present(row).stoppedAt().isEmpty()) {
                throw new SiteException(
                        "The link from " + row.source() + " has not stopped at a transaction, so there is"
                                + " none to " + kind.label() + "."
                                + (row.error().isEmpty() ? "" : " It reports: " + row.error()));
            }
            give(connection, row, new Order(kind, row.stoppedAt(), text, user));
        });
        LOG.info("{} told the link from {} to {} {}", user, before.source(), kind.label(), before.stoppedAt());
        LinkRow after = awaitObedience(before);
        if (after != null && after.stoppedAt().equals(before.stoppedAt())) {
            throw new SiteException("The link from " + after.source() + " is still stopped: " + after.error());
        }
    }

    /** Gives a position to a link that has none, whether or not a process has run it yet. */
    public void start(String name, GtidPosition position, String user) throws SiteException {
        if (name.equalsIgnoreCase(site.name())) {
            throw new SiteException(
                    "This is the site " + site.name() + ". Name the other site, from which the link leads.");
        }
        site.use(connection -> {
            if (SiteNames.match(name, sources(connection)).isEmpty()) {
                LinkTables.register(connection, site.name(), name);
            }
            return name;
        });
        LinkRow before = change(name, (connection, row) -> {
            if (row.positioned()) {
                throw new SiteException(
                        "The link from " + row.source() + " has a position already. To give it another, first"
                                + " run ADMIN REMOVE BDR SITE " + row.source() + ".");
            }
            set(connection, row, "removed = FALSE");
            give(connection, row, new Order(Order.Kind.START, "", position.toString(), user));
        });
        LOG.info("{} told the link from {} to start at '{}'", user, before.source(), position);
        LinkRow after = awaitObedience(before, START_WAIT);
        if (after != null && !after.positioned()) {
            if (before.removed()) {
                change(name, (connection, row) -> set(connection, row, "removed = position IS NULL"));
            }
            throw new SiteException("The link from " + after.source() + " has not started: " + after.error());
        }
    }

    /**
     * Forgets a site. The link's row stays, marked, so that it does not start by itself and nothing waits for it. Its
     * clocks stay too, for the sites that have yet to remove that one.
     *
     * @param force whether to go on although the remaining sites may differ
     */
    public void remove(String name, boolean force, String user) throws SiteException {
        if (name.equalsIgnoreCase(site.name())) {
            throw new SiteException("This is the site " + site.name()
                    + ", which cannot remove itself. Run the statement at" + " each of the other sites.");
        }
        String source = site.use(connection -> {
            Set<String> known = new HashSet<>(sources(connection));

            known.addAll(SiteSchema.sites(connection));
            known.remove(site.name());
            return SiteNames.require(name, known, "There is no site");
        });
        Survivors survivors = force ? new Survivors(site.name(), source, Map.of()) : Survivors.ask(site, source);
        site.use(connection -> {
            List<String> linked = sources(connection);
            if (!linked.isEmpty()) {
                if (!linked.contains(source)) {
                    // Before it has a row, which other links would wait for.
                    survivors.requireSame(new Holding.Linked(0, 0, "", false, ""));
                    LinkTables.register(connection, site.name(), source);
                }
                bury(connection, source, survivors);
            }
            CopiedRows.delete(connection, source);
            return source;
        });
        LOG.info("{} removed the site {}{}", user, source, force ? " by force" : "");
    }

    private void bury(Connection connection, String source, Survivors survivors) throws SQLException, SiteException {
        connection.setAutoCommit(false);
        LinkRow row = lock(connection, source);
        survivors.requireSame(Holding.Linked.of(row, ""));
        set(connection, row, """
                removed = TRUE, serial = serial + 1, incarnation = 0, position = NULL,
                source_role = '', checkpoint = NULL, committed_at = 0, lag_micros = 0, state = DEFAULT, error = NULL,
                stopped_at = '', paused = FALSE, order_kind = '', order_gtid = '', order_text = NULL, order_by = ''""");
        Queries.update(connection, "DELETE FROM _bdr.link_version WHERE site = ? AND source = ?", site.name(), source);
        connection.commit();
        connection.setAutoCommit(true);
    }

    /** Returns the row as it was before. */
    private LinkRow change(String name, Change change) throws SiteException {
        return site.use(connection -> {
            String source = SiteNames.require(name, sources(connection), "There is no link from");
            // If the change fails, the pool rolls back.
            connection.setAutoCommit(false);
            LinkRow row = lock(connection, source);
            change.make(connection, row);
            connection.commit();
            return row;
        });
    }

    private List<String> sources(Connection connection) throws SQLException {
        return LinkRow.all(connection, site.name()).stream()
                .map(LinkRow::source)
                .toList();
    }

    private LinkRow lock(Connection connection, String source) throws SQLException, SiteException {
        try {
            return read(connection, source, " FOR UPDATE");
        } catch (SQLException failure) {
            if (Queries.isLockWaitTimeout(failure)) {
                throw new SiteException("Nothing has changed: the link from " + source + " is in the middle of a long"
                        + " transaction, or a backup holds a lock. Try again.");
            }
            throw failure;
        }
    }

    private LinkRow read(Connection connection, String source, String lock) throws SQLException {
        String query = LinkRow.SELECT + " WHERE site = ? AND source = ?" + lock;
        return Queries.list(connection, query, LinkRow::read, site.name(), source)
                .getFirst();
    }

    private static LinkRow present(LinkRow row) throws SiteException {
        if (row.removed()) {
            throw new SiteException(
                    "The site " + row.source() + " has been removed. To link it again, run ADMIN START BDR LINK "
                            + row.source() + " AT '<gtids>'.");
        }
        return row;
    }

    private static void give(Connection connection, LinkRow row, Order order) throws SQLException {
        String assignments = "order_kind = ?, order_gtid = ?, order_text = ?, order_by = ?";
        set(connection, row, assignments, order.kind().label(), order.gtid(), order.text(), order.by());
    }

    private static void set(Connection connection, LinkRow row, String assignments, String... values)
            throws SQLException {
        Queries.update(
                connection,
                "UPDATE _bdr.link SET " + assignments + " WHERE site = ? AND source = ?",
                Stream.concat(Stream.of(values), Stream.of(row.site(), row.source()))
                        .toArray());
    }

    /** The row once the link has dealt with its order; null if it is paused, if no process runs it, or if it takes long. */
    private @Nullable LinkRow awaitObedience(LinkRow link) throws SiteException {
        return awaitObedience(link, OBEDIENCE_WAIT);
    }

    private @Nullable LinkRow awaitObedience(LinkRow link, Duration patience) throws SiteException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < patience.toNanos()) {
            LinkRow row = site.use(connection -> read(connection, link.source(), ""));
            if (row.order().kind() == Order.Kind.NONE) {
                return row;
            }
            boolean deferred = row.paused() && row.order().kind() != Order.Kind.START;
            if (deferred || !site.use(connection -> LinkReport.isRun(connection, row.site(), row.source()))) {
                break;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return null;
    }
}
