package io.bdrproxy.cluster.consul;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a copy of the keys under a prefix, by blocking reads on a thread of its own. */
public final class Watch implements AutoCloseable {
    static final String NO_ANSWER = "Consul has not answered yet";

    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
    private static final long RETRY = Duration.ofMillis(250).toNanos();
    private static final long BETWEEN_HURRIES = Duration.ofSeconds(1).toNanos();

    private final Consul consul;
    private final String prefix;
    private final Consumer<Listing> onChange;
    private final Thread thread;
    private volatile @Nullable Listing latest;
    private volatile String failure = NO_ANSWER;
    private volatile CompletableFuture<Void> calledOff = new CompletableFuture<>();
    private volatile long askedAt = System.nanoTime();
    private volatile boolean closed;

    /** @param onChange called on the watch's thread, once {@link #latest} is the same */
    public Watch(Consul consul, String prefix, Consumer<Listing> onChange) {
        this.consul = consul;
        this.prefix = prefix;
        this.onChange = onChange;
        this.thread = Thread.ofPlatform().name("consul-watch").daemon().unstarted(this::run);
    }

    public void start() {
        thread.start();
    }

    /** Null until Consul has answered. It stays as it is while Consul does not. */
    public @Nullable Listing latest() {
        return latest;
    }

    /** Why the last read failed, or the empty string. */
    public String failure() {
        return failure;
    }

    /** There is a sign of a change, so a read that has been silent may be waiting at a dead address. */
    public void hurry() {
        if (System.nanoTime() - askedAt > BETWEEN_HURRIES) {
            calledOff.complete(null);
        }
    }

    private void run() {
        boolean blocking = false;
        boolean failing = false;
        while (!closed) {
            var next = new CompletableFuture<Void>();
            calledOff = next;
            askedAt = System.nanoTime();
            Listing before = latest;
            try {
                Optional<Listing> read = blocking && before != null && !closed
                        ? consul.await(prefix, Math.max(before.index(), 1), next)
                        : Optional.of(consul.read(prefix));
                blocking = read.isPresent();
                if (failing) {
                    LOG.info("{} can be read again", prefix);
                }
                failing = false;
                failure = "";
                if (read.isPresent() && (before == null || !sameKeys(before, read.get()))) {
                    latest = read.get();
                    onChange.accept(read.get());
                } else if (read.isPresent()) {
                    latest = read.get();
                    if (read.get().entries().isEmpty()) {
                        // In a busy store, a prefix with no key wakes its reader at every write.
                        LockSupport.parkNanos(askedAt + RETRY - System.nanoTime());
                    }
                }
            } catch (IOException unreachable) {
                // With one address of several gone, the next read succeeds.
                if (!blocking) {
                    failure = String.valueOf(unreachable.getMessage());
                    if (!failing && !closed) {
                        LOG.warn("{} cannot be read for now: {}", prefix, failure);
                    }
                    failing = true;
                    LockSupport.parkNanos(RETRY);
                }
                blocking = false;
            }
        }
    }

    /** While no key has the prefix, the index is that of the whole store. */
    private static boolean sameKeys(Listing before, Listing after) {
        return before.entries().keySet().equals(after.entries().keySet())
                && before.entries().keySet().stream()
                        .allMatch(key -> before.indexOf(key) == after.indexOf(key)
                                && before.sessionOf(key).equals(after.sessionOf(key)));
    }

    @Override
    public void close() {
        closed = true;
        calledOff.complete(null);
        thread.interrupt();
    }
}
