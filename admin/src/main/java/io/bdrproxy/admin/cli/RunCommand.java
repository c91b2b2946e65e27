package io.bdrproxy.admin.cli;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "run", description = "Runs what the settings ask for, until SIGTERM or Ctrl-C.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Override
    public Integer call() throws SettingsException, IOException, InterruptedException {
        Logging.requireKnownFormat();
        Settings settings = config.load();
        // The JVM's own report would go to standard error, and not in the log's format.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(RunCommand.class).error("The thread {} failed", thread.getName(), failure));
        // The hook comes first, so that a signal during the start also ends in order.
        var node = new CompletableFuture<Node>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(node), "shutdown"));
        try {
            node.complete(Node.start(settings));
        } finally {
            node.cancel(false);
        }
        HeapSweeper.start();
        new CountDownLatch(1).await();
        return 0;
    }

    private static void stop(CompletableFuture<Node> starting) {
        Node node = starting.exceptionally(failedToStart -> null).join();
        if (node != null) {
            node.close();
            // Left alone, the JVM would exit with 128 plus the signal, which supervisors report as a failure.
            Runtime.getRuntime().halt(0);
        }
    }
}
