package io.bdrproxy.admin.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Tells at once whether a Docker engine might run on this machine. A remote one is no use: we stay on loopback. */
final class DockerSocket {
    private static final String SCHEME = "unix://";

    private DockerSocket() {}

    static boolean exists() {
        String chosen = System.getenv().getOrDefault("DOCKER_HOST", "");
        if (!chosen.isEmpty()) {
            return chosen.startsWith(SCHEME) && Files.exists(Path.of(chosen.substring(SCHEME.length())));
        }
        String home = System.getProperty("user.home");
        return Stream.of(
                        Path.of("/var/run/docker.sock"),
                        Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "docker.sock"),
                        Path.of(home, ".docker/run/docker.sock"),
                        Path.of(home, ".docker/desktop/docker.sock"))
                .anyMatch(Files::exists);
    }
}
