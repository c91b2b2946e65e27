package io.bdrproxy.cluster.service;

import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connection on which a server is watched. Between looks it is lent for the site's routine work, so that an idle
 * process holds one connection and not two: a server may have hundreds of sidecars.
 */
final class WatchConnection implements AutoCloseable {
    /** A watcher is never kept waiting for longer than this: it dials another. */
    private static final Duration WATCHER_WAIT = Duration.ofMillis(50);

    /** The watcher and the pool are made far apart, and have in common only the account and the server. */
    private static final Map<Key, WatchConnection> WATCHED = new ConcurrentHashMap<>();

    private record Key(BackendSettings settings, InetSocketAddress server) {}

    private final Key key;
    private final BlockingQueue<Connection> idle = new ArrayBlockingQueue<>(1);
    private volatile boolean open;

    WatchConnection(BackendSettings settings, InetSocketAddress server) {
        this.key = new Key(settings, server);
    }

    /** The one whose last look at this server succeeded, if there is one. */
    static @Nullable WatchConnection of(BackendSettings settings, InetSocketAddress server) {
        return WATCHED.get(new Key(settings, server));
    }

    /** For the watcher: the connection that it kept, unless that has broken or is in use. */
    @Nullable
    Connection take() {
        return open ? take(WATCHER_WAIT) : null;
    }

    /** For the watcher, after a look that succeeded. */
    synchronized void keep(Connection connection) {
        open = true;
        WATCHED.put(key, this);
        giveBack(connection);
    }

    @Nullable
    Connection take(Duration patience) {
        try {
            return idle.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    synchronized void giveBack(Connection connection) {
        if (!open || !idle.offer(connection)) {
            discard(connection);
        }
    }

    /** Closes a connection that may be broken. */
    static void discard(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException alreadyBroken) {
            // The socket is closed either way.
        }
    }

    /** A connection that is lent is closed when it comes back. */
    @Override
    public synchronized void close() {
        open = false;
        WATCHED.remove(key, this);
        discard(idle.poll());
    }
}
