package io.bdrproxy.it.campaign;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which process a loopback connection comes from, by {@code /proc}. */
final class Sockets {
    private Sockets() {}

    /** Empty if it is none of these, or has closed. */
    static Optional<Node> owner(int fromPort, int toPort, Collection<Node> candidates) {
        String from = ":%04X".formatted(fromPort);
        String to = ":%04X".formatted(toPort);
        for (String table : List.of("tcp", "tcp6")) {
            try (Stream<String> lines = Files.lines(Path.of("/proc/net", table))) {
                Optional<Node> owner = lines.filter(line -> line.contains(from))
                        .map(line -> line.strip().split(" +", -1))
                        .filter(fields -> fields[1].endsWith(from) && fields[2].endsWith(to))
                        .flatMap(fields ->
                                candidates.stream().filter(node -> holds(node, "socket:[" + fields[9] + "]")))
                        .findFirst();
                if (owner.isPresent()) {
                    return owner;
                }
            } catch (IOException noSuchProtocol) {
                // The other table may have it.
            }
        }
        return Optional.empty();
    }

    private static boolean holds(Node node, String socket) {
        java.io.File[] descriptors = new java.io.File("/proc/" + node.pid() + "/fd").listFiles();
        return descriptors != null
                && Stream.of(descriptors).anyMatch(descriptor -> {
                    try {
                        return Files.readSymbolicLink(descriptor.toPath())
                                .toString()
                                .equals(socket);
                    } catch (IOException closed) {
                        return false;
                    }
                });
    }
}
