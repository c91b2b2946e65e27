package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one proxy abreast of its site's hold. In quiet times that is one query at each of the monitor's looks. Around a
 * hold it polls on a connection of its own, the less often the more proxies do.
 */
public final class HoldWatch {
    private static final Logger LOG = LoggerFactory.getLogger(HoldWatch.class);
    private static final long QUICKEST_MILLIS = 4;
    private static final long LINGERING_MILLIS = 40;
    private static final long SLOWEST_MILLIS = 500;
    private static final Duration RETRY = Duration.ofMillis(100);
    /** Writers then go on, and meet the fence if it is still there. */
    private static final Duration BLIND_LIMIT = Duration.ofSeconds(15);

    /** The proxy's writers. */
    @FunctionalInterface
    public interface Writers {
        /** Takes the hold, or null if there is none. Returns whether they have done what its round asks. */
        boolean obey(@Nullable Hold hold);
    }

    private final Site site;
    private final Writers writers;
    private final AtomicBoolean listening = new AtomicBoolean();
    private volatile long lastRead;

    private HoldWatch(Site site, Writers writers) {
        this.site = site;
        this.writers = writers;
    }

    public static void start(Site site, Writers writers) {
        site.regularly(new HoldWatch(site, writers)::look);
    }

    private boolean look(Connection connection) throws SQLException {
        Hold hold = listening.get() ? null : recent(connection);
        if (hold != null) {
            listening.set(true);
            tell(hold);
            Thread.ofPlatform().name("hold-watch").daemon().start(this::run);
        }
        return hold != null;
    }

    private @Nullable Hold recent(Connection connection) throws SQLException {
        Optional<Hold> hold = Hold.read(connection, site.name());
        lastRead = System.nanoTime();
        return hold.filter(found -> !found.step().isOver() || found.age().compareTo(Listeners.LINGERING) < 0)
                .orElse(null);
    }

    private boolean tell(Hold hold) {
        return writers.obey(hold.step().isOver() ? null : hold);
    }

    private void run() {
        try {
            for (boolean over = false; !over && System.nanoTime() - lastRead < BLIND_LIMIT.toNanos(); ) {
                try {
                    over = site.use(this::listen);
                } catch (SiteException failure) {
                    LOG.debug("The site's hold cannot be read: {}", failure.getMessage());
                    LockSupport.parkNanos(RETRY.toNanos());
                }
            }
        } finally {
            writers.obey(null);
            listening.set(false);
        }
    }

    private boolean listen(Connection connection) throws SQLException {
        long id = Queries.list(connection, "SELECT CONNECTION_ID()", row -> row.getLong(1))
                .getFirst();
        try (var unused = new IdleLimit(connection);
                NamedLock presence = Listeners.presence(connection, id)) {
            presence.take();
            for (Hold hold = recent(connection); hold != null; ) {
                hold = followRound(connection, id, hold);
            }
        }
        return true;
    }

    /** Returns the hold once it is in another round. */
    private @Nullable Hold followRound(Connection connection, long id, Hold first) throws SQLException {
        try (NamedLock answer = Listeners.answer(connection, id, first)) {
            Hold hold = first;
            while (hold != null && hold.token().equals(first.token()) && hold.round() == first.round()) {
                if (tell(hold)) {
                    answer.take();
                }
                LockSupport.parkNanos(pause(hold).toNanos());
                hold = recent(connection);
            }
            return hold;
        }
    }

    /** Together, a site's proxies send about a thousand queries a second at most. */
    private static Duration pause(Hold hold) {
        long crowded = hold.step().isOver() ? Math.max(LINGERING_MILLIS, 5L * hold.proxies()) : hold.proxies();
        return Duration.ofMillis(
                Math.max(crowded, Math.clamp(hold.age().toMillis() / 50, QUICKEST_MILLIS, SLOWEST_MILLIS)));
    }
}
