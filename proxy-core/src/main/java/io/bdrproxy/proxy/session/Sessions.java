package io.bdrproxy.proxy.session;

import io.bdrproxy.cluster.drain.DrainWatch;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.netty.channel.socket.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open sessions of one proxy. */
public final class Sessions implements DrainWatch.Clients {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final Duration BETWEEN_WARNINGS = Duration.ofSeconds(5);
    private static final Duration DRAIN_POLL = Duration.ofMillis(10);

    private final SessionRules rules;
    private final ProxyStats stats;
    private final Set<Session> open = ConcurrentHashMap.newKeySet();
    private final Map<CloseCause, Long> lastWarning = new ConcurrentHashMap<>();

    public Sessions(SessionRules rules) {
        this.rules = rules;
        this.stats = rules.guard().stats();
    }

    /** On the client's event loop. */
    public void accept(SocketChannel client) {
        var session = new Session(client, rules, this);
        open.add(session);
        session.start(stats.sessionOpened() <= rules.connections().clients());
    }

    /** Completes once every session has done what the new snapshot asks of it. */
    public CompletionStage<?> masterChanged() {
        rules.dialer().threadIds().masterChanging();
        return CompletableFuture.allOf(open.stream().map(Session::masterChanged).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void drainChanged() {
        open.forEach(Session::drainChanged);
    }

    @Override
    public int unconfined() {
        return (int) open.stream().filter(Session::isUnconfined).count();
    }

    /** Ends each session at its next safe point. Returns how many were still open at the deadline. */
    public int drain(Duration deadline) {
        open.forEach(Session::drain);
        long start = System.nanoTime();
        while (!open.isEmpty() && System.nanoTime() - start < deadline.toNanos()) {
            LockSupport.parkNanos(DRAIN_POLL.toNanos());
        }
        return open.size();
    }

    /** A flood of bad connections must not become a flood of lines: the metrics have the count. */
    void closed(Session session, CloseCause cause, String detail) {
        open.remove(session);
        stats.sessionClosed(cause);
        if (!detail.isEmpty()) {
            long now = System.nanoTime();
            Long last = lastWarning.get(cause);
            if (last == null || now - last > BETWEEN_WARNINGS.toNanos()) {
                lastWarning.put(cause, now);
                LOG.warn("Closed a session ({}): {}", cause.label(), detail.replaceAll("\\p{Cntrl}", " "));
            }
        }
    }
}
