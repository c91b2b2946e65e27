package io.bdrproxy.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.admin.sandbox.ServerKind;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The packaged program, as a process. A buffer leak or an unexpected ERROR in its log fails the test. */
public final class Proxy implements AutoCloseable {
    private static final Map<ServerKind, Proxy> SHARED = new EnumMap<>(ServerKind.class);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ProxyConfiguration configuration;
    private final Scratch scratch = Scratch.create();
    private final List<String> expectedErrors = new ArrayList<>();
    private final List<String> reportedFaults = new ArrayList<>();
    private String earlierLog = "";
    private Running process;

    Proxy(ProxyConfiguration configuration) {
        this.configuration = configuration;
        this.process = configuration.command(scratch.directory()).start();
    }

    /**
     * The proxy of {@link Database#shared}; closing it does nothing. The role belongs to the database, so all its
     * proxies share it. It is unset when a test class ends: within a class, set the role that each test needs.
     */
    public static synchronized Proxy shared(ServerKind kind) throws SQLException {
        if (!SHARED.containsKey(kind)) {
            SHARED.put(kind, on(Database.shared(kind)).start());
        }
        return SHARED.get(kind);
    }

    /** A proxy of the caller's own: {@code Proxy.on(database).set("site", "west").start()}. */
    public static ProxyConfiguration on(Database database) {
        return new ProxyConfiguration(database);
    }

    public Database database() {
        return configuration.database();
    }

    public int port() {
        return configuration.port("listen");
    }

    /** The server's root, through this proxy. */
    public Login root() {
        return database().root().through(this);
    }

    /** {@link Database#newSchema}, through this proxy. */
    public Login newSchema() throws SQLException {
        return database().newSchema().through(this);
    }

    /** For its id, and to send it signals. */
    public Running process() {
        return process;
    }

    /** All that it has printed, on both streams and across restarts. */
    public String log() {
        return earlierLog + process.out() + process.err();
    }

    public URI http(String path) {
        return URI.create("http://" + Loopback.HOST + ":" + configuration.port("http") + path);
    }

    /** Asks for a path such as {@code /metrics}. */
    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(http(path))
                .timeout(Duration.ofSeconds(30))
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    public void awaitReady() {
        process.awaitUntil("/readyz answers 200", () -> answers("/readyz"));
    }

    /** Waits until its ports are open. */
    public void awaitLive() {
        process.awaitUntil("/livez answers 200", () -> answers("/livez"));
    }

    boolean answers(String path) throws InterruptedException {
        try {
            return get(path).statusCode() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }

    /** Lets ERROR lines that hold this text pass. */
    public Proxy expectError(String text) {
        expectedErrors.add(text);
        return this;
    }

    /** Sends SIGTERM and waits for the end. */
    public Result stop() {
        if (process.isAlive()) {
            process.signal("TERM");
        }
        return process.awaitExit();
    }

    /** A crash, by SIGKILL. */
    public void kill() {
        process.signal("KILL");
        process.awaitExit();
    }

    /** Stops it if it runs, starts it again on the same ports, and waits until it is ready. */
    public void restart() {
        relaunch();
        awaitReady();
    }

    /** The same, with no wait. */
    public void relaunch() {
        stop();
        earlierLog = log();
        process.close();
        process = configuration.command(scratch.directory()).start();
    }

    @Override
    public void close() {
        if (!allShared().contains(this)) {
            finish();
        }
    }

    @Override
    public String toString() {
        return "the proxy of " + database();
    }

    static synchronized List<Proxy> allShared() {
        return List.copyOf(SHARED.values());
    }

    void finish() {
        try {
            provokeLeakReports();
            checkLog();

        } finally {
            discard();
        }
    }

    /** Ends it without looking at its log. */
    public void discard() {
        process.close();
        scratch.close();
    }

    /** Fails once for each fault, so that a shared proxy's fault is blamed on one test. */
    void checkLog() {
        String log = log();
        List<String> faults = new ArrayList<>(log.lines().filter(this::isFault).toList());
        reportedFaults.forEach(faults::remove);
        reportedFaults.addAll(faults);
        assertThat(faults).as("faults in the log of %s:%n%s%n", this, log).isEmpty();
    }

    private boolean isFault(String line) {
        boolean error = line.matches(".*\\bERROR\\b.*") || line.startsWith("Exception in thread");
        return line.contains("LEAK:") || (error && expectedErrors.stream().noneMatch(line::contains));
    }

    /** Netty sees a leak only once the buffer has been collected, and says so at its next allocation. */
    private void provokeLeakReports() {
        if (!process.isAlive()) {
            return;
        }
        process.jcmd("GC.run");
        if (!configuration.has("listen")) {
            return;
        }
        try {
            root().connect(Driver.MARIADB, "connectTimeout=2000").close();
        } catch (SQLException refused) {
            // A refusal allocates a buffer just as well.
        }
    }
}
