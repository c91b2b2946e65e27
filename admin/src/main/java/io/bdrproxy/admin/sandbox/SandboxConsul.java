package io.bdrproxy.admin.sandbox;

import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A throwaway Consul server on loopback, which keeps its keys across a restart. Closing it removes the process and its files. */
public final class SandboxConsul implements AutoCloseable {
    /** Gossip needs a UDP port, and on the usual address those stand for the claims to free ports. */
    private static final String GOSSIP_HOST = "127.0.0.9";

    private final Scratch scratch = Scratch.create();
    private final Path log = scratch.directory().resolve("consul.log");
    private final int port = Loopback.freePort();
    private final List<String> command;
    private @Nullable Process process;

    /** @param more settings in HCL, beside ours */
    SandboxConsul(Cache cache, List<String> more) {
        command = new ArrayList<>(SearchPath.find("consul")
                .map(program -> List.of(program.toString()))
                .orElseGet(() -> cache.get(new CondaDownload("consul", List.of("consul")))
                        .command("consul")));
        command.addAll(List.of("agent", "-server", "-bootstrap", "-node=sandbox", "-bind=" + GOSSIP_HOST));
        command.addAll(List.of(
                "-client=" + Loopback.HOST, "-data-dir=" + scratch.directory().resolve("data")));
        Stream.concat(
                        Stream.of(
                                "disable_update_check = true",
                                "performance { raft_multiplier = 1 }",
                                "ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }"
                                        .formatted(port, Loopback.freePort(), Loopback.freePort())),
                        more.stream())
                .forEach(setting -> command.add("-hcl=" + setting));
    }

    public URI address() {
        return URI.create("http://" + Loopback.HOST + ":" + port);
    }

    /** Starts it unless it runs, and waits until it takes writes. */
    public void start() {
        if (process != null && process.isAlive()) {
            return;
        }
        Process started = scratch.start(
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.to(log.toFile())));
        process = started;
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!Shell.read(log).contains("New leader elected")) {
            if (Scratch.awaitEnd(started, Duration.ofMillis(50)) || System.nanoTime() - deadline > 0) {
                throw new SandboxException("Consul did not start. Its log ends:\n" + Shell.tail(Shell.read(log)));
            }
        }
    }

    public OptionalLong pid() {
        return process == null ? OptionalLong.empty() : OptionalLong.of(process.pid());
    }

    /** A crash, by SIGKILL. */
    public void kill() {
        if (process != null) {
            Scratch.kill(process);
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
