package io.bdrproxy.replicator.plugin;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.LinkPlugin;
import io.bdrproxy.plugin.Setup;
import io.bdrproxy.plugin.TargetDatabase;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A link's plugins, and the one thread on which they run. The link never runs their code itself, so it can say that one
 * has hung.
 */
public final class Plugins implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration CLOSING = Duration.ofSeconds(5);

    /** A call of one plugin. */
    @FunctionalInterface
    public interface Hook<T> {
        T call(LinkPlugin plugin, TargetDatabase target) throws Exception;
    }

    /** Work for the plugins' thread. */
    @FunctionalInterface
    public interface Job<T> {
        T run() throws Stop;
    }

    /** Keeps the link alive while it waits, and may end the wait by throwing. */
    @FunctionalInterface
    public interface Meanwhile {
        void run() throws SQLException, Stop;
    }

    /** An answer, and who gave it. */
    public record Advice(String plugin, Answer answer) {}

    /** @param heard how many items of the present story it has been told */
    private record Loaded(PluginSettings settings, PluginClasses classes, LinkPlugin plugin, AtomicLong heard) {}

    private record Call(PluginSettings settings, Thread thread, long started) {}

    private final List<PluginSettings> wanted;
    private final List<Loaded> loaded = new CopyOnWriteArrayList<>();
    private final String source;
    private final ExecutorService thread;
    private volatile @Nullable Call current;

    // These belong to the plugins' thread.
    private @Nullable Object story;
    private long told;

    public Plugins(String source, List<PluginSettings> wanted) {
        this.source = source;
        this.wanted = wanted;
        this.thread = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name("link-" + source + "-plugins").daemon().factory());
    }

    public boolean isEmpty() {
        return wanted.isEmpty();
    }

    /** Loads and initialises each. The exception's message is for the operator. */
    public void load(String site) throws IOException {
        for (PluginSettings settings : wanted) {
            try {
                PluginClasses classes = PluginClasses.of(settings);
                await(
                        submit(() -> guarded(settings, classes, () -> {
                            LinkPlugin plugin = classes.find(settings);
                            plugin.init(new Setup(site, source, settings.config()));
                            return loaded.add(new Loaded(settings, classes, plugin, new AtomicLong()));
                        })),
                        () -> {});
            } catch (IOException | SQLException | Stop failure) {
                Throwable cause = failure instanceof Stop && failure.getCause() != null ? failure.getCause() : failure;
                boolean plain = cause.getMessage() != null
                        && (cause instanceof IllegalArgumentException
                                || cause.getClass() == IOException.class
                                || cause instanceof Stop);
                throw new IOException(
                        settings + " of the link from " + source + " cannot start: "
                                + (plain ? String.valueOf(cause.getMessage()) : describe(cause)).replaceAll("\\R", " "),
                        failure);
            }
        }
    }

    /** Jobs run one at a time, in order. */
    public <T> Future<T> submit(Job<T> job) {
        return thread.submit(job::run);
    }

    public <T> T await(Future<T> job, Meanwhile meanwhile) throws SQLException, Stop {
        while (true) {
            try {
                return job.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                requireNoneHung();
                meanwhile.run();
            } catch (ExecutionException failure) {
                Failures.rethrow(requireNonNull(failure.getCause()));
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(interrupted);
            }
        }
    }

    /** Interrupts a hook that is overdue. None is called again until it has returned. */
    public synchronized void requireNoneHung() throws Stop {
        Call call = current;
        if (call != null
                && System.nanoTime() - call.started()
                        > call.settings().timeout().toNanos()) {
            call.thread().interrupt();
            throw overdue(call.settings());
        }
    }

    private static Stop overdue(PluginSettings settings) {
        return new Stop("The plugin " + settings.name() + " has not returned within its timeout of "
                + settings.timeout().toMillis() / 1000.0 + " s.");
    }

    /**
     * Inside a job: what is told next is the start of a story. If it equals the last, each plugin is spared what it has heard of
     * it, so that one that keeps failing does not flood the others. Null is a story that is told only once.
     */
    public void begin(@Nullable Object next) {
        if (next == null || !next.equals(story)) {
            loaded.forEach(plugin -> plugin.heard().set(0));
        }
        story = next;
        told = 0;
    }

    /** Inside a job: tells every plugin the story's next items. */
    public <T> void tell(ServiceLogin login, List<T> items, Function<List<T>, Hook<Answer>> hook) throws Stop {
        for (Loaded plugin : loaded) {
            long known = plugin.heard().get() - told;
            if (known < items.size()) {
                call(plugin, login, hook.apply(items.subList((int) known, items.size())));
                plugin.heard().set(told + items.size());
            }
        }
        told += items.size();
    }

    /** Inside a job: asks each plugin until one takes the failure on. */
    public Optional<Advice> ask(ServiceLogin login, Hook<Answer> hook) throws Stop {
        for (Loaded plugin : loaded) {
            Answer answer = call(
                    plugin, login, (hooks, target) -> requireNonNull(hook.call(hooks, target), "its answer is null"));
            if (!(answer instanceof Answer.NotMine)) {
                return Optional.of(new Advice(plugin.settings().name(), answer));
            }
        }
        return Optional.empty();
    }

    private Answer call(Loaded plugin, ServiceLogin login, Hook<Answer> hook) throws Stop {
        return guarded(plugin.settings(), plugin.classes(), () -> {
            try (var target = new LentConnections(login, plugin.settings().timeout())) {
                return hook.call(plugin.plugin(), target);
            }
        });
    }

    private <T> T guarded(PluginSettings settings, ClassLoader classes, Callable<T> work) throws Stop {
        Thread self = Thread.currentThread();
        ClassLoader ours = self.getContextClassLoader();
        long started = System.nanoTime();
        current = new Call(settings, self, started);
        self.setContextClassLoader(classes);
        try {
            return work.call();
        } catch (Exception | Error failure) {
            LOG.debug("The plugin {} failed", settings.name(), failure);
            throw System.nanoTime() - started > settings.timeout().toNanos()
                    ? overdue(settings)
                    : new Stop(
                            "The plugin " + settings.name() + " failed with "
                                    + describe(failure).replaceFirst("\\.?$", "."),
                            failure);
        } finally {
            self.setContextClassLoader(ours);
            synchronized (this) {
                current = null;
                // An interrupt would close the scratch file that is read next.
                Thread.interrupted();
            }
        }
    }

    private static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null || failure.toString().contains(cause.toString())
                ? failure.toString()
                : failure + ", caused by " + cause;
    }

    @Override
    public void close() {
        if (thread.isShutdown()) {
            return;
        }
        for (Loaded plugin : loaded.reversed()) {
            thread.execute(() -> {
                try {
                    guarded(plugin.settings(), plugin.classes(), () -> {
                        plugin.plugin().close();
                        return true;
                    });
                } catch (Stop failure) {
                    LOG.warn(
                            "The plugin {} did not close: {}",
                            plugin.settings().name(),
                            String.valueOf(failure.getCause()));
                }
            });
        }

        thread.shutdown();
        try {
            thread.awaitTermination(CLOSING.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
