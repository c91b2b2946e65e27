package io.bdrproxy.replicator.hold;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.coordinate.NamedLock;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.apply.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this site's hold in step with what one link has committed, on a thread and a connection of its own, so that the
 * link goes on applying while a fence waits for a table. Between coordinated statements it has no connection.
 */
public final class Keeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration IDLE = Duration.ofSeconds(20);
    private static final long QUICKEST_MILLIS = 3;
    private static final long SLOWEST_MILLIS = 200;

    private final Target target;
    private final LinkSettings settings;
    private final Primary primary;
    private final Thread thread;
    private boolean woken;
    private volatile boolean closed;
    private String lastFailure = "";

    public Keeper(Target target, LinkSettings settings) {
        this.target = target;
        this.settings = settings;
        this.primary = new Primary(settings.site());
        this.thread = Thread.ofPlatform()
                .name(Thread.currentThread().getName() + "-hold")
                .daemon()
                .unstarted(this::run);
    }

    /** On the link's thread, once it is the working copy. */
    public void start(LinkRow row) throws SQLException {
        Connection connection = target.pipe().connection();
        boolean holding = Hold.read(connection, target.site())
                .filter(hold -> !hold.step().isOver())
                .isPresent();
        connection.rollback();
        if (holding || Steps.ordered(row) != 0) {
            wake();
        }
        target.row().onCommit(checkpoint -> {
            if (checkpoint.source().coordinatedStamp() != 0) {
                wake();
            }
        });
        thread.start();
    }

    /** The server that the link reads. */
    public void follow(ServiceLogin source) {
        primary.follow(source);
    }

    private synchronized void wake() {
        woken = true;
        notifyAll();
    }

    private synchronized boolean rest(Duration most) {
        if (!woken && !closed) {
            Waiting.on(this, most);
        }
        boolean was = woken;
        woken = false;
        return was && !closed;
    }

    private void run() {
        while (!closed) {
            if (!rest(IDLE)) {
                continue;
            }
            try (primary;
                    Connection connection = target.login().getConnection();
                    var lock = new NamedLock(connection, Steps.LOCK)) {
                keep(new Steps(target, settings, connection, lock, primary));
                lastFailure = "";
            } catch (SQLException failure) {
                retry(Failures.describe(failure));
            } catch (RuntimeException fault) {
                LOG.error("Keeping the hold for {} failed", settings.site(), fault);
                retry(fault.toString());
            }
        }
    }

    private void retry(String failure) {
        if (!closed && !failure.equals(lastFailure)) {
            LOG.warn("The hold for {} cannot be kept for now: {}", settings.site(), failure);
        }
        lastFailure = failure;
        Waiting.pause(RETRY);
        wake();
    }

    private void keep(Steps steps) throws SQLException {
        do {
            while (!closed && steps.take()) {
                Waiting.pause(Duration.ofMillis(
                        Math.clamp(steps.sinceLast().toMillis() / 100, QUICKEST_MILLIS, SLOWEST_MILLIS)));
            }
        } while (rest(IDLE));
    }

    /** The thread ends after its present step, which its named lock keeps apart from the next copy's. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
