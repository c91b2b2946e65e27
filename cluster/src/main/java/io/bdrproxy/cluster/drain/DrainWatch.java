package io.bdrproxy.cluster.drain;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Health;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One process's knowledge of whether its site is drained. It tells the site how many of its sessions may still write. */
public final class DrainWatch {
    /** A proxy's sessions. */
    public interface Clients {
        /** The site has been drained, or resumed. */
        void drainChanged();

        /** How many could still write. */
        int unconfined();
    }

    private static final Logger LOG = LoggerFactory.getLogger(DrainWatch.class);
    private static final Duration FIRST_LOOK_WAIT = Duration.ofSeconds(3);

    private final String site;

    private final String process = UUID.randomUUID().toString();
    private final ReentrantLock looking = new ReentrantLock();
    private final CompletableFuture<Void> known = new CompletableFuture<>();

    private volatile boolean drained;
    private @Nullable Clients clients;
    private String listen = "";
    private boolean holdingOut;

    private DrainWatch(String site) {
        this.site = site;
    }

    /** Has the site's monitor keep it up to date. */
    public static DrainWatch start(Site site) {
        var watch = new DrainWatch(site.name());
        site.regularly(watch::look);
        return watch;
    }

    /** Comes before the first look. */
    public void serve(Clients sessions, Address address) {
        clients = sessions;
        listen = address.toString();
    }

    /** As last read. */
    public boolean isDrained() {
        return drained;
    }

    /** Whether a client may be let in with no more ado. */
    public boolean isInService() {
        return known.isDone() && !drained;
    }

    /** The monitor has had an answer. If it found no state of this site's to look at, there is no drain. */
    public void answered() {
        known.complete(null);
    }

    /** Waits for the first look. If the service account cannot get in, that costs clients one wait and no more. */
    public void awaitKnown() {
        known.completeOnTimeout(null, FIRST_LOOK_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** A drained site's proxies are unready, so that a load balancer sends clients elsewhere. */
    public Health limit(Health health) {
        return drained && clients != null
                ? new Health(false, "The site " + site + " is drained. ADMIN RESUME BDR SITE puts it back in service.")
                : health;
    }

    /** Reads the state and returns it. */
    boolean look(Connection connection) throws SQLException {
        looking.lock();
        try {
            boolean now = read(connection, site);
            if (now != drained) {
                drained = now;
                LOG.info("The site {} is {}", site, now ? "drained" : "back in service");
                Optional.ofNullable(clients).ifPresent(Clients::drainChanged);
            }
            known.complete(null);
            report(connection, now && clients != null ? clients.unconfined() : 0);
            return now;
        } catch (SQLException failure) {
            if (Queries.isReadOnly(failure)) {
                return drained;
            }
            throw failure;
        } finally {
            looking.unlock();
        }
    }

    static boolean read(Connection connection, String site) throws SQLException {
        try {
            return !Queries.list(connection, "SELECT 1 FROM _bdr.drain WHERE site = ?", row -> true, site)
                    .isEmpty();
        } catch (SQLException failure) {
            if (SiteSchema.isMissing(failure)) {
                return false;
            }
            throw failure;
        }
    }

    private void report(Connection connection, int sessions) throws SQLException {
        if (sessions > 0) {
            Queries.update(connection, """
                    REPLACE INTO _bdr.drain_holdout (site, process, proxy, sessions, thread_id, seen_at)
                    VALUES (?, ?, CONCAT(?, ' at ', SUBSTRING_INDEX(USER(), '@', -1)), ?, CONNECTION_ID(), UTC_TIMESTAMP(6))""", site, process, listen, sessions);
        } else if (holdingOut) {
            Queries.update(connection, "DELETE FROM _bdr.drain_holdout WHERE site = ? AND process = ?", site, process);
        }
        holdingOut = sessions > 0;
    }
}
