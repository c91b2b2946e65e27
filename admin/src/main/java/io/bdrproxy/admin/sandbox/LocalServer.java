package io.bdrproxy.admin.sandbox;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server that runs as a child of this process. */
final class LocalServer implements ServerProcess {
    /** Logs rotate before they reach the limit for one file, so the data directory has a limit too. */
    private static final long DIRECTORY_SIZE_LIMIT = 2 * ServerPlan.FILE_SIZE_LIMIT;

    private static final Duration STOP_LIMIT = Duration.ofSeconds(60);

    private final Installation installation;
    private final DataDirectories dataDirectories;
    private final ServerPlan plan;
    private final Consumer<String> progress;
    private final Path directory;
    private final Path data;
    private @Nullable Process process;

    LocalServer(
            Installation installation, DataDirectories dataDirectories, ServerPlan plan, Consumer<String> progress) {
        this.dataDirectories = dataDirectories;
        this.installation = installation;
        this.plan = plan;
        this.progress = progress;
        this.directory = plan.scratch().directory();
        this.data = directory.resolve("data");
    }

    @Override
    public void start() {
        List<String> command = command();
        if (process == null) {
            command.add("--init-file=" + initialize());
        }
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(plan.options().environment());
        Process started = plan.scratch()
                .start(builder.directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(Redirect.appendTo(logFile().toFile())));
        process = started;
        Thread.ofPlatform().daemon().name("sandbox-disk-watch").start(() -> watchDisk(started));
    }

    @Override
    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    @Override
    public void stop() {
        if (process != null) {
            process.destroy();
            Scratch.awaitEnd(process, STOP_LIMIT);
            kill();
        }
    }

    @Override
    public void kill() {
        if (process != null && process.isAlive()) {
            Scratch.kill(process);
        }
    }

    @Override
    public String log() {
        return Shell.read(logFile());
    }

    @Override
    public OptionalLong pid() {
        return process == null ? OptionalLong.empty() : OptionalLong.of(process.pid());
    }

    /** Makes the data directory, and returns a script for the first start that gives root its password. */
    private Path initialize() {
        dataDirectories.create(data, plan);
        try {
            return Files.writeString(directory.resolve("first-start.sql"), """
                    SET sql_log_bin = 0;
                    RENAME USER root@localhost TO root@'%%';
                    ALTER USER root@'%%' IDENTIFIED BY '%s';
                    """.formatted(plan.rootPassword()));
        } catch (IOException e) {
            throw new SandboxException("cannot write in " + directory, e);
        }
    }

    private List<String> command() {
        String limited = "ulimit -f " + ServerPlan.FILE_SIZE_LIMIT / 512 + "; exec \"$@\"";
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", limited, "server"));
        command.addAll(installation.command(plan.distribution().server()));
        command.addAll(List.of(
                // Unlike --no-defaults, this lets MySQL read what was set by SET PERSIST.
                "--defaults-file=/dev/null",
                "--basedir=" + installation.base(),
                "--datadir=" + data,
                "--tmpdir=" + directory,
                "--socket=" + directory.resolve("socket"),
                "--pid-file=" + directory.resolve("pid"),
                "--secure-file-priv=" + directory,
                "--bind-address=" + plan.address().host(),
                "--port=" + plan.address().port()));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--user=root");
        }
        installation
                .directory(plan.distribution().pluginDirectories())
                .ifPresent(plugins -> command.add("--plugin-dir=" + plugins));
        command.addAll(plan.arguments(plan.certificates().directory().toString()));
        return command;
    }

    private void watchDisk(Process server) {
        try {
            while (!server.waitFor(2, TimeUnit.SECONDS)) {
                if (size(data.toFile()) > DIRECTORY_SIZE_LIMIT) {
                    progress.accept("Killing the server on " + plan.address() + ": it has written over "
                            + (DIRECTORY_SIZE_LIMIT >> 30) + " GB");
                    Scratch.kill(server);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Unlike {@link Files#walk}, {@link File} does not mind files that vanish meanwhile. */
    private static long size(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(LocalServer::size).sum();
    }

    private Path logFile() {
        return directory.resolve("server.log");
    }
}
