package io.bdrproxy.cluster.site;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after a site in the background, and remembers what it found, so that a probe never dials the database. */
public final class SiteMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SiteMonitor.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Site site;
    private final Thread thread =
            Thread.ofPlatform().name("site-monitor").daemon().unstarted(this::run);
    private final CompletableFuture<Health> answered = new CompletableFuture<>();
    private volatile Health health = new Health(false, "The database has not answered yet.");
    private volatile boolean closed;

    public SiteMonitor(Site site) {
        this.site = site;
    }

    /** The stage completes when the database has first answered, and so has a {@code _bdr} if it can have one. */
    public CompletionStage<?> start() {
        thread.start();
        return answered;
    }

    public Health health() {
        return health;
    }

    private void run() {
        while (!closed) {
            report(look());
            try {
                Thread.sleep(INTERVAL);
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private Health look() {
        try {
            return new Health(true, site.tend(!health.ready()).orElse(""));
        } catch (SiteException e) {
            return new Health(false, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.error("Looking at the site failed", e);
            return new Health(false, "Looking at the site failed; see the log.");
        }
    }

    private void report(Health found) {
        if (!found.equals(health) && !closed) {
            if (found.detail().isEmpty()) {
                LOG.info("Ready");
            } else {
                LOG.warn("{}: {}", found.ready() ? "Ready, with a limit" : "Not ready", found.detail());
            }
        }
        health = found;
        if (found.ready()) {
            answered.complete(found);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
