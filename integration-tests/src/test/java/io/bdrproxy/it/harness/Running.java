package io.bdrproxy.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionTimeoutException;

/** A started {@link Command}. Closing kills it, and discards its output. */
public final class Running implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    private final Path out = scratch.directory().resolve("out");
    private final Path err = scratch.directory().resolve("err");
    private final Duration timeout;
    private final Process process;

    Running(ProcessBuilder builder, byte[] input, Duration timeout) {
        this.timeout = timeout;
        try {
            Path in = Files.write(scratch.directory().resolve("in"), input);
            process = scratch.start(builder.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** The standard output so far. */
    public String out() {
        return new String(outBytes(), UTF_8);
    }

    /** The standard output so far, of a program that prints more than text. */
    public byte[] outBytes() {
        return read(out);
    }

    /** The standard error so far. */
    public String err() {
        return new String(read(err), UTF_8);
    }

    /** Sends a signal such as {@code INT}, {@code TERM} or {@code STOP}. */
    public void signal(String name) {
        Command.signal(pid(), name);
    }

    /** Gives a JVM a diagnostic command, if it will take one, and returns what it printed. */
    public String jcmd(String command) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        return Command.of(jcmd, "-J" + Command.QUICK_START, "-J-XX:+UseSerialGC", Long.toString(pid()), command)
                .run()
                .out();
    }

    /** Waits for a condition. If the program ends or its time runs out first, the test fails with its output. */
    public void awaitUntil(String what, Callable<Boolean> condition) {
        try {
            await().atMost(timeout)
                    .pollInterval(Duration.ofMillis(25))
                    .until(() -> !process.isAlive() || condition.call());
        } catch (ConditionTimeoutException e) {
            throw failure("waited " + timeout.toSeconds() + " s in vain until " + what);
        }
        if (!process.isAlive()) {
            throw failure("the program ended with code " + process.exitValue() + " before " + what);
        }
    }

    public Result awaitExit() {
        if (!Scratch.awaitEnd(process, timeout)) {
            throw failure("the program did not end within " + timeout.toSeconds() + " s");
        }
        return new Result(process.exitValue(), out(), err());
    }

    @Override
    public void close() {
        scratch.close();
    }

    private AssertionError failure(String what) {
        return new AssertionError(what + ". It printed:\n" + out() + err());
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
