package io.bdrproxy.admin.sandbox;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Provides real servers: an installed one, else a container where Docker runs, else a downloaded build. */
public final class Sandbox {
    private final Consumer<String> progress;
    private final Cache cache;
    private final Map<ServerKind, Source> sources = new ConcurrentHashMap<>();
    private final Map<Client, List<String>> clients = new ConcurrentHashMap<>();

    /** Downloads and other slow steps are reported to {@code progress}, a line at a time. */
    public Sandbox(Consumer<String> progress) {
        this.progress = progress;
        this.cache = Cache.ofUser(progress);
    }

    /**
     * Makes sure that servers of this kind can be started, and says where they come from.
     *
     * @throws SandboxException if they cannot; it says what to install
     */
    public String prepare(ServerKind kind) {
        return source(kind).description();
    }

    /** Starts a new, empty server, and waits until it takes logins. */
    public SandboxServer start(ServerKind kind, ServerOptions options) {
        return SandboxServer.start(kind, source(kind), options);
    }

    /**
     * The start of a command line that runs a client without option files. It is downloaded if need be.
     *
     * @throws SandboxException if it cannot be had
     */
    public List<String> command(Client client) {
        return clients.computeIfAbsent(client, key -> key.command(cache));
    }

    /**
     * Starts a new, empty Consul, which is downloaded if need be.
     *
     * @param settings in HCL
     */
    public SandboxConsul startConsul(String... settings) {
        var consul = new SandboxConsul(cache, List.of(settings));
        try {
            consul.start();
            return consul;
        } catch (RuntimeException e) {
            consul.close();
            throw e;
        }
    }

    private Source source(ServerKind kind) {
        return sources.computeIfAbsent(kind, key -> find(key.distribution()));
    }

    private Source find(Distribution distribution) {
        Optional<Installation> installed = Installation.installed(distribution.server(), distribution);
        if (installed.isPresent()) {
            return local(installed.get(), distribution);
        }
        // The first test loads none of Testcontainers, which is slow and noisy in finding that there is no engine.
        if (DockerSocket.exists() && ContainerServer.engineRuns()) {
            try {
                ContainerServer.pull(distribution.image(), progress);
                return new Source("the Docker image " + distribution.image(), ContainerServer::new);
            } catch (SandboxException e) {
                progress.accept(e.getMessage() + "; trying a download instead");
            }
        }
        try {
            return local(cache.get(distribution.download()), distribution);
        } catch (SandboxException e) {
            throw new SandboxException(distribution.name() + " is not to be had: " + distribution.advice()
                    + ". It is not installed, Docker does not provide it, and " + e.getMessage());
        }
    }

    private Source local(Installation installation, Distribution distribution) {
        var directories = new DataDirectories(installation, distribution, progress);
        return new Source(
                installation.base().toString(), plan -> new LocalServer(installation, directories, plan, progress));
    }
}
