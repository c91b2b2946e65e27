package io.bdrproxy.it.harness;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.SearchPath;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A program to run. Unless told otherwise it gets no input, and a minute to finish. */
public final class Command {
    /** A process that lives for seconds spends more on the optimising compiler than it gets back. */
    public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    /** Every buffer is watched, but without a stack trace for each read of one. */
    private static final String LEAK_DETECTION =
            " -Dio.netty.leakDetection.level=paranoid -Dio.netty.leakDetection.acquireAndReleaseOnly=true";

    private final ProcessBuilder builder;
    private byte[] input = new byte[0];
    private Duration timeout = Duration.ofMinutes(1);

    private Command(List<String> command) {
        builder = new ProcessBuilder(new ArrayList<>(command));
    }

    public static Command of(String... command) {
        return new Command(List.of(command));
    }

    /** The packaged program, through its launcher, with Netty's leak detection at its highest. */
    public static Command bdrProxy(String... arguments) {
        return bdrProxy(Path.of(System.getProperty("bdr.home")), arguments);
    }

    /** The same from another directory. */
    public static Command bdrProxy(Path home, String... arguments) {
        return of(home.resolve("bin/bdr-proxy").toString())
                .arguments(arguments)
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .environment("BDR_JAVA_OPTS", QUICK_START + LEAK_DETECTION);
    }

    /** A database client with the options that log it in. The schema is not among them: clients differ in that. */
    public static Command client(Client client, Login login) {
        try {
            return new Command(Needs.SANDBOX.command(client))
                    .arguments(
                            "--host=" + login.host(),
                            "--port=" + login.port(),
                            "--user=" + login.user(),
                            "--password=" + login.password());
        } catch (SandboxException e) {
            throw Needs.missing("Install " + client + ": " + e.getMessage());
        }
    }

    /** An installed program such as sysbench or node; without it the test is skipped, as {@link Needs} says. */
    public static Command tool(String name, String... arguments) {
        Path program = SearchPath.find(name).orElseThrow(() -> Needs.missing("Install " + name + "."));
        return of(program.toString()).arguments(arguments);
    }

    /** Makes it heed SIGINT even if this JVM was started in the background, where shells have that signal ignored. */
    public Command interruptible() {
        return under("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec { $ARGV[0] } @ARGV");
    }

    /** Has another program start it, which gets it as its last arguments. */
    public Command under(String... wrapper) {
        builder.command().addAll(0, List.of(wrapper));
        return this;
    }

    /** Sends a signal such as {@code INT}, {@code TERM} or {@code STOP}. */
    public static void signal(long pid, String name) {
        of("/bin/sh", "-c", "kill -s \"$1\" \"$2\"", "signal", name, Long.toString(pid))
                .run()
                .success();
    }

    /** The path of the program, past any wrapper that sets its environment. */
    public String program() {
        return builder.command().get(builder.command().indexOf("--no-defaults") - 1);
    }

    /** The program and its arguments, as a shell would be given them. */
    public String line() {
        return builder.command().stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    public Command arguments(String... arguments) {
        builder.command().addAll(List.of(arguments));
        return this;
    }

    public Command environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Command directory(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Command input(String text) {
        return input(text.getBytes(StandardCharsets.UTF_8));
    }

    public Command input(byte[] bytes) {
        input = bytes.clone();
        return this;
    }

    public Command timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs it to its end. It is killed, and the test fails, if the time runs out. */
    public Result run() {
        try (Running running = start()) {
            return running.awaitExit();
        }
    }

    /** Starts it in the background. */
    public Running start() {
        return new Running(builder, input, timeout);
    }
}
