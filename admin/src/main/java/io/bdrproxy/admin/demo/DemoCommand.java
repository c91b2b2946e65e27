package io.bdrproxy.admin.demo;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.ServerKind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Reads the demo's options, and removes it at Ctrl-C. */
@Command(name = "demo", description = "Starts two linked sites on throwaway databases, and prints what to try.")
public final class DemoCommand implements Callable<Integer> {
    private static final int USUAL_PROXY_PORT = 6033;
    private static final int USUAL_HTTP_PORT = 6080;
    private static final int LAST_PORT = 65_535;

    @Option(
            names = "--server",
            paramLabel = "KIND",
            converter = KindName.class,
            description = "mysql or mariadb. Default: MySQL if it can be had.")
    private @Nullable ServerKind kind;

    @Option(names = "--port", paramLabel = "PORT", description = "The first site's port. Default: 6033 if it is free.")
    private @Nullable Integer port;

    @Option(
            names = "--election",
            description = "Start one site instead, whose three servers elect their master through a real Consul.")
    private boolean election;

    private volatile boolean removing;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port != null && (port < 1 || port > LAST_PORT)) {
            throw new IOException("--port must be from 1 to 65535, not " + port);
        }
        if (port != null && !Loopback.isFree(port)) {
            throw new IOException("cannot listen on port " + port + "; choose another, or leave out --port");
        }
        // Links would warn that they wait for each other to start, and agents of the faults that the tour brings about.
        logByDefaultFrom(Level.ERROR);
        Thread removal = new Thread(this::remove, "demo-removal");
        Runtime.getRuntime().addShutdownHook(removal);
        try {
            Sandbox sandbox = new Sandbox(this::say);
            ServerKind chosen = kind == null ? availableKind(sandbox) : kind;
            if (election) {
                var demo = ElectedDemo.start(sandbox, chosen, () -> proxyPort(0), () -> httpPort(0), this::say);
                new ElectionTour(demo, sandbox, this::say).give();
            } else {
                List<DemoSite> sites =
                        DemoSite.startBoth(sandbox, chosen, this::proxyPort, DemoCommand::httpPort, this::say);
                logByDefaultFrom(Level.WARN);
                new Tour(sites.getFirst(), sites.getLast(), sandbox, this::say).give();
            }
        } catch (IOException | SQLException | SettingsException | RuntimeException failure) {
            // Removal pulls the ground from under a start that is in progress, and that is no failure.
            if (!removing) {
                Runtime.getRuntime().removeShutdownHook(removal);
                logFrom(Level.OFF);
                throw new IOException(failure.getMessage(), failure);
            }
        }
        new CountDownLatch(1).await();
        return 0;
    }

    private ServerKind availableKind(Sandbox sandbox) {
        try {
            sandbox.prepare(ServerKind.MYSQL);
            return ServerKind.MYSQL;
        } catch (SandboxException e) {
            say(e.getMessage() + "\nTrying MariaDB instead.");
            return ServerKind.MARIADB;
        }
    }

    private int proxyPort(int site) {
        return port != null && site == 0 ? port : preferably((port == null ? USUAL_PROXY_PORT : port) + site);
    }

    private static int httpPort(int site) {
        return preferably(USUAL_HTTP_PORT + site);
    }

    private static int preferably(int usual) {
        return usual <= LAST_PORT && Loopback.isFree(usual) ? usual : Loopback.freePort();
    }

    private void say(String text) {
        if (!removing) {
            System.out.println(text);
        }
    }

    /** The data is about to go, so the proxy does not wait for open transactions. */
    private void remove() {
        removing = true;
        logFrom(Level.OFF);
        Scratch.closeAll();
        System.out.println("\nRemoved the demo.");
        // Ctrl-C is the demo's proper end; left alone, the JVM would exit with 130.
        Runtime.getRuntime().halt(0);
    }

    private static void logByDefaultFrom(Level level) {
        if (System.getenv("BDR_LOG_LEVEL") == null) {
            logFrom(level);
        }
    }

    private static void logFrom(Level level) {
        ((Logger) LoggerFactory.getLogger("io.bdrproxy")).setLevel(level);
    }

    /** Reads a kind of server, in any letter case. */
    static final class KindName implements ITypeConverter<ServerKind> {
        @Override
        public ServerKind convert(String name) {
            return Stream.of(ServerKind.values())
                    .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException("expected mysql or mariadb, not '" + name + "'"));
        }
    }
}
