package io.bdrproxy.admin.sandbox;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A private temporary directory and the processes started for it. None outlives this JVM, even a killed one. */
public final class Scratch implements AutoCloseable {
    /** Each line of input lists the live processes. The input ends when we close it, or when this JVM dies. */
    private static final String JANITOR = """
            trap '' INT TERM HUP
            while read -r line; do live=$line; done
            if [ -n "$live" ]; then kill -KILL $live; sleep 1; fi
            rm -rf -- "$1"
            """;

    private static final Set<Scratch> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::closeAll, "sandbox-removal"));
    }

    private final Path directory;
    private final Process janitor;
    private final Set<Process> processes = new HashSet<>();
    private final List<Runnable> removals = new ArrayList<>();
    private boolean closed;

    private Scratch(Path directory, Process janitor) {
        this.directory = directory;
        this.janitor = janitor;
    }

    public static Scratch create() {
        try {
            Path directory = Files.createTempDirectory("bdr-sandbox-").toAbsolutePath();
            Process janitor = new ProcessBuilder("/bin/sh", "-c", JANITOR, "janitor", directory.toString())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            Scratch scratch = new Scratch(directory, janitor);
            OPEN.add(scratch);
            return scratch;
        } catch (IOException e) {
            throw new SandboxException("cannot make a temporary directory", e);
        }
    }

    /** Closes every scratch of this JVM, and waits until they are gone. */
    public static void closeAll() {
        OPEN.forEach(Scratch::close);
    }

    /** Ties something else's removal to this one's. */
    synchronized void onClose(Runnable removal) {
        removals.add(removal);
    }

    public Path directory() {
        return directory;
    }

    /** Starts a process that ends, at the latest, when this is closed. */
    public synchronized Process start(ProcessBuilder builder) {
        if (closed) {
            throw new SandboxException("the sandbox has been removed");
        }
        try {
            Process process = builder.start();
            processes.add(process);
            tellJanitor();
            Thread.ofPlatform().daemon().name("sandbox-exit-watch").start(() -> {
                if (awaitEnd(process, ChronoUnit.CENTURIES.getDuration())) {
                    forget(process);
                }
            });
            return process;
        } catch (IOException e) {
            throw new SandboxException("cannot start " + builder.command().getFirst(), e);
        }
    }

    /** Ends a process and its children with SIGKILL, and waits for it. */
    public static void kill(Process process) {
        var descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        awaitEnd(process, Duration.ofMinutes(1));
    }

    /** Whether the process ended in time. {@link Process#onExit} would depend on the common pool having a thread free. */
    public static boolean awaitEnd(Process process, Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return !process.isAlive();
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        processes.stream().filter(Process::isAlive).forEach(Scratch::kill);
        processes.clear();
        try {
            tellJanitor();
            janitor.getOutputStream().close();
            janitor.waitFor();
            removals.forEach(Runnable::run);
        } catch (IOException e) {
            throw new SandboxException("cannot remove " + directory, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            OPEN.remove(this);
        }
    }

    private synchronized void forget(Process process) {
        if (processes.remove(process)) {
            try {
                tellJanitor();
            } catch (IOException e) {
                throw new SandboxException("the janitor of " + directory + " is gone", e);
            }
        }
    }

    private void tellJanitor() throws IOException {
        String line =
                processes.stream().map(process -> Long.toString(process.pid())).collect(joining(" ", "", "\n"));
        janitor.getOutputStream().write(line.getBytes(US_ASCII));
        janitor.getOutputStream().flush();
    }
}
