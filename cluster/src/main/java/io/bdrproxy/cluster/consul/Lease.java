package io.bdrproxy.cluster.consul;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An agent's session, kept alive on a thread of its own, and how long it can be counted on by this process's clock. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final long RETRY = Duration.ofMillis(250).toNanos();
    private static final Duration LONGEST_PACE = Duration.ofSeconds(5);

    /**
     * The session as last renewed.
     *
     * @param id empty while there is none
     * @param ends counted from when Consul was asked, not from its answer
     */
    public record Term(String id, long ends) {
        public boolean hasRunOut(long now) {
            return now - ends >= 0;
        }
    }

    private final Consul consul;
    private final String name;
    private final Runnable onChange;
    private final Thread thread =
            Thread.ofPlatform().name("consul-session").daemon().unstarted(this::run);
    private volatile Term term;
    private volatile String inherited = "";
    private volatile boolean closed;

    /** A new process has one lease's time to reach Consul, so that starting an agent fences nothing. */
    public Lease(Consul consul, String name, Runnable onChange) {
        this.consul = consul;
        this.name = name;
        this.onChange = onChange;
        this.term = from("", System.nanoTime());
    }

    public void start() {
        term = from("", System.nanoTime());
        thread.start();
    }

    public Term term() {
        return term;
    }

    /** Goes on with the session that an earlier process had, and so with its locks. */
    public void inherit(String id) {
        inherited = id;
        LockSupport.unpark(thread);
    }

    private Term from(String id, long askedAt) {
        return new Term(id, askedAt + consul.settings().lease().toNanos());
    }

    private void run() {
        long pace = Math.min(consul.settings().sessionTtl().toNanos() / 10, LONGEST_PACE.toNanos());
        boolean failing = false;
        while (!closed) {
            try {
                renew();
                failing = false;
            } catch (IOException failure) {
                if (!failing && !closed) {
                    LOG.warn("The agent's session cannot be renewed for now: {}", failure.getMessage());
                }
                failing = true;
            }
            LockSupport.parkNanos(failing ? RETRY : pace);
        }
    }

    private void renew() throws IOException {
        long askedAt = System.nanoTime();
        Term before = term;
        String earlier = inherited;
        inherited = "";
        if (!earlier.isEmpty() && !earlier.equals(before.id()) && consul.renewSession(earlier)) {
            LOG.info("Going on with the session of this server's earlier agent");
            term = from(earlier, askedAt);
        } else if (!before.id().isEmpty() && consul.renewSession(before.id())) {
            term = from(before.id(), askedAt);
        } else {
            term = from(consul.createSession(name), askedAt);
        }
        if (!term.id().equals(before.id()) || before.hasRunOut(askedAt)) {
            onChange.run();
        }
    }

    /** Ends the session now, which frees its locks. */
    public void end() {
        close();
        try {
            if (!term.id().isEmpty()) {
                consul.destroySession(term.id());
            }
        } catch (IOException failure) {
            LOG.warn("The agent's session is left to run out: {}", failure.getMessage());
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
