package io.bdrproxy.it.campaign;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Which program a loopback connection comes from, by {@code /proc}. */
final class Sockets {
    private final Supplier<Collection<Node>> nodes;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<List<Integer>, String> owners = new HashMap<>();
    private long readAt = System.nanoTime();

    Sockets(Supplier<Collection<Node>> nodes) {
        this.nodes = nodes;
    }

    /** The empty string if it is no node's, or has closed. One reading serves all connections that are older. */
    String owner(int fromPort, int toPort, long openedAt) {
        lock.lock();
        try {
            if (readAt - openedAt < 0) {
                readAt = System.nanoTime();
                read();
            }
            return owners.getOrDefault(List.of(fromPort, toPort), "");
        } finally {
            lock.unlock();
        }
    }

    private void read() {
        Map<String, String> byTarget = new HashMap<>();
        for (Node node : nodes.get()) {
            for (File descriptor :
                    Objects.requireNonNullElse(new File("/proc/" + node.pid() + "/fd").listFiles(), new File[0])) {
                try {
                    byTarget.put(Files.readSymbolicLink(descriptor.toPath()).toString(), node.name());
                } catch (IOException closed) {
                    // It needs no owner.
                }
            }
        }
        owners.clear();
        for (String table : List.of("tcp", "tcp6")) {
            try (Stream<String> lines = Files.lines(Path.of("/proc/net", table))) {
                lines.skip(1).map(line -> line.strip().split(" +", 11)).forEach(fields -> {
                    String owner = byTarget.get("socket:[" + fields[9] + "]");
                    if (owner != null) {
                        owners.put(List.of(port(fields[1]), port(fields[2])), owner);
                    }
                });
            } catch (IOException noSuchProtocol) {
                // Then nothing uses it.
            }
        }
    }

    private static int port(String address) {
        return Integer.parseInt(address.substring(address.indexOf(':') + 1), 16);
    }
}
