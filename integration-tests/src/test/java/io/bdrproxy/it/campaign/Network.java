package io.bdrproxy.it.campaign;

import io.bdrproxy.cluster.service.Address;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/** Every connection between two programs passes through here, so that any pair of them can be parted. */
final class Network implements AutoCloseable {
    /** Chooses connections by the names of the program that dialled and of the one that it dialled. */
    interface Paths extends BiPredicate<String, String> {}

    /** @param delay null to hold bytes until the rule is lifted. They then arrive late, as TCP has it */
    private record Rule(Paths paths, Duration delay) {}

    private final Sockets sockets;
    private final List<Rule> rules = new CopyOnWriteArrayList<>();
    private final AtomicInteger misses = new AtomicInteger();
    private final List<Door> doors = new ArrayList<>();
    private final Set<Flow> flows = ConcurrentHashMap.newKeySet();

    Network(Supplier<Collection<Node>> nodes) {
        this.sockets = new Sockets(nodes);
    }

    Door door(String name, Address inside, int port) {
        var door = new Door(name, new Address(inside.host(), port), inside);
        doors.add(door);
        door.open();
        return door;
    }

    AutoCloseable part(Paths paths) {
        return delay(paths, null);
    }

    AutoCloseable delay(Paths paths, Duration delay) {
        var rule = new Rule(paths, delay);
        rules.add(rule);
        noteMiss(paths);
        return () -> rules.remove(rule);
    }

    /** Both ends see their connection close. */
    void cut(Paths paths) {
        noteMiss(paths);
        on(paths).forEach(Flow::close);
    }

    /** Neither end hears anything again, as when a firewall forgets a connection. */
    void forget(Paths paths) {
        noteMiss(paths);
        on(paths).forEach(flow -> flow.forgotten = true);
    }

    private List<Flow> on(Paths paths) {
        return flows.stream().filter(flow -> flow.isOn(paths)).toList();
    }

    private void noteMiss(Paths paths) {
        if (on(paths).isEmpty()) {
            misses.incrementAndGet();
        }
    }

    /** How often a fault found no connection, as when its victim was down. */
    int misses() {
        return misses.get();
    }

    @Override
    public void close() {
        rules.clear();
        doors.forEach(Door::shut);
        flows.forEach(Flow::close);
    }

    /** The address at which the others know a server. */
    final class Door {
        private final String name;
        private final Address outside;
        private final Address inside;
        private ServerSocket listener;

        private Door(String name, Address outside, Address inside) {
            this.name = name;
            this.outside = outside;
            this.inside = inside;
        }

        Address address() {
            return outside;
        }

        synchronized void open() {
            if (listener != null) {
                return;
            }
            try {
                listener = new ServerSocket();
                listener.bind(outside.literal().orElseThrow(), 200);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            ServerSocket accepting = listener;
            Thread.startVirtualThread(() -> {
                try {
                    while (true) {
                        var flow = new Flow(this, accepting.accept());
                        flows.add(flow);
                        Thread.startVirtualThread(flow::run);
                    }
                } catch (IOException shut) {
                    // Until it opens again, connections are refused.
                }
            });
        }

        synchronized void shut() {
            closeQuietly(listener);
            listener = null;
        }
    }

    private final class Flow {
        private final Door door;
        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicInteger openEnds = new AtomicInteger(2);
        private final long openedAt = System.nanoTime();
        private volatile String origin;
        private volatile boolean forgotten;

        Flow(Door door, Socket client) {
            this.door = door;
            this.client = client;
        }

        boolean isOn(Paths paths) {
            if (origin == null) {
                origin = sockets.owner(client.getPort(), client.getLocalPort(), openedAt);
            }
            return paths.test(origin, door.name);
        }

        void run() {
            try {
                obeyRules();
                server.connect(door.inside.literal().orElseThrow());
            } catch (IOException refused) {
                close();
                return;
            }
            Thread.startVirtualThread(() -> carry(server, client));
            carry(client, server);
        }

        private void carry(Socket from, Socket to) {
            var buffer = new byte[1 << 16];
            try {
                to.setTcpNoDelay(true);
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    obeyRules();
                    if (!forgotten) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            } catch (IOException closed) {
                // One end has gone.
            }
            obeyRules();
            if (openEnds.decrementAndGet() == 0 || !forgotten) {
                close();
            }
        }

        private void obeyRules() {
            for (Rule rule : rules) {
                if (isOn(rule.paths())) {
                    long since = System.nanoTime();
                    while (rules.contains(rule)
                            && (rule.delay() == null
                                    || System.nanoTime() - since < rule.delay().toNanos())) {
                        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
                    }
                }
            }
        }

        void close() {
            flows.remove(this);
            closeQuietly(client);
            closeQuietly(server);
        }
    }

    private static void closeQuietly(Closeable socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException gone) {
            // It is closed either way.
        }
    }
}
