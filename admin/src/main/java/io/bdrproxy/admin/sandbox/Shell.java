package io.bdrproxy.admin.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs the programs that prepare a sandbox, in a scratch directory. */
record Shell(Scratch scratch, Consumer<String> progress) {
    private static final Duration LIMIT = Duration.ofMinutes(20);
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);
    private static final int LINES_SHOWN = 15;

    /** Runs a command to its end and returns what it printed. A slow one is reported as it goes on. */
    String run(String activity, List<String> command) {
        Path output = scratch.directory().resolve("command.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(scratch.directory().toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("LC_ALL", "C");
        Process process = scratch.start(builder);
        try {
            process.getOutputStream().close();
            Duration waited = Duration.ZERO;
            while (!process.waitFor(PROGRESS_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                waited = waited.plus(PROGRESS_INTERVAL);
                if (waited.compareTo(LIMIT) > 0) {
                    throw new SandboxException(activity + " took over " + LIMIT.toMinutes() + " minutes");
                }
                progress.accept("  still " + activity + " (" + waited.toSeconds() + " s)");
            }
            if (process.exitValue() != 0) {
                throw new SandboxException(activity + " failed:\n" + tail(read(output)));
            }
            return read(output);
        } catch (IOException e) {
            throw new SandboxException(activity + " failed", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException(activity + " was interrupted");
        }
    }

    static String read(Path log) {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new SandboxException("cannot read " + log, e);
        }
    }

    static String tail(String text) {
        List<String> lines = text.lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
    }
}
