package io.bdrproxy.it.harness;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Two or three sites, each a server and a process with a proxy and a link from every other. East is the primary and the
 * rest are secondaries. A wait that runs out fails with every link's status and the end of every log.
 */
public final class Mesh implements AutoCloseable {
    public static final List<String> NAMES = List.of("east", "west", "north");

    /** The harness's own schema, which every link must carry. */
    public static final String MARKERS = "mesh_markers";

    private static final Map<ServerKind, Mesh> SHARED = new EnumMap<>(ServerKind.class);
    private static final AtomicLong SERIAL = new AtomicLong();
    private static final Duration QUIET = Duration.ofSeconds(2);

    private final List<MeshSite> sites = new ArrayList<>();
    private final List<Database> owned = new ArrayList<>();
    private Duration patience = Duration.ofSeconds(30);

    Mesh() {}

    /**
     * East and west, for the whole run; closing it does nothing. Work in a {@link #newSchema}, and leave the links
     * running and the roles as they were, or the next test pays for a new mesh.
     */
    public static synchronized Mesh shared(ServerKind kind) throws SQLException {
        if (!SHARED.containsKey(kind)) {
            SHARED.put(kind, of(kind, 2).start());
        }
        return SHARED.get(kind);
    }

    /** A mesh of the caller's own, on new servers: {@code Mesh.of(kind, 3).managed().start()}. */
    public static MeshConfiguration of(ServerKind kind, int sites, String... serverOptions) {
        List<CompletableFuture<Database>> starting = NAMES.subList(0, sites).stream()
                .map(site -> CompletableFuture.supplyAsync(
                        () -> Database.start(kind, serverOptions(site).with(serverOptions)),
                        Thread::startVirtualThread))
                .toList();
        var mesh = new Mesh();
        starting.forEach(database -> mesh.owned.add(database.join()));
        return new MeshConfiguration(mesh, List.copyOf(mesh.owned));
    }

    /** The same on the caller's servers, for east, west and north in that order. Closing the mesh leaves them running. */
    public static MeshConfiguration on(Database... servers) {
        return new MeshConfiguration(new Mesh(), List.of(servers));
    }

    /** For a server of that site, so that it hands out AUTO_INCREMENT values of its own, and lets links create functions and use BINLOG. */
    public static ServerOptions serverOptions(String site) {
        return ServerOptions.DEFAULT.with(
                "--log-bin-trust-function-creators=ON",
                "--loose-binlog-annotate-row-events=OFF",
                "--auto-increment-increment=10",
                "--auto-increment-offset=" + (NAMES.indexOf(site) + 1));
    }

    public MeshSite east() {
        return site("east");
    }

    public MeshSite west() {
        return site("west");
    }

    public MeshSite north() {
        return site("north");
    }

    public MeshSite site(String name) {
        return sites.get(NAMES.indexOf(name));
    }

    public List<MeshSite> sites() {
        return List.copyOf(sites);
    }

    /** Creates a schema with a new name at east, runs the statements in it there, and waits until all sites have it. */
    public String newSchema(String... statements) throws SQLException {
        String schema = "mesh_" + SERIAL.incrementAndGet();
        east().root().execute("CREATE DATABASE " + schema);
        east().in(schema).execute(statements);
        awaitCaughtUp();
        return schema;
    }

    /** Waits until every link has dealt with all that its source has committed by now. It writes a row at each source. */
    public void awaitCaughtUp() throws SQLException {
        long marker = nextMarker();
        for (MeshSite source : sites) {
            if (sites.stream().anyMatch(target -> target.sources().contains(source.name()))) {
                source.mark(marker);
            }
        }
        for (MeshSite target : sites) {
            for (String source : target.sources()) {
                target.awaitMarker(source, marker);
            }
        }
    }

    /** Waits until the links have caught up, then compares each {@code schema} or {@code schema.table} byte for byte. */
    public void awaitEqual(String... names) throws SQLException {
        awaitCaughtUp();
        for (MeshSite other : sites.subList(1, sites.size())) {
            for (String name : names) {
                Optional<String> difference =
                        Contents.difference(name, east().name(), east().direct(), other.name(), other.direct());
                if (difference.isPresent()) {
                    throw failure(difference.get(), null);
                }
            }
        }
    }

    /** Waits until no site's binlog has grown for two seconds. */
    public void awaitQuiet() {
        var last = new AtomicReference<List<String>>();
        awaitFor(QUIET, "the binlogs go quiet", () -> {
            List<String> now = new ArrayList<>();
            for (MeshSite site : sites) {
                now.add(site.logged());
            }
            return now.equals(last.getAndSet(now));
        });
    }

    /** Waits for any condition. An {@link SQLException} counts as "not yet". */
    public void awaitUntil(String what, Callable<Boolean> condition) {
        awaitFor(Duration.ZERO, what, condition);
    }

    private void awaitFor(Duration lasting, String what, Callable<Boolean> condition) {
        var lastFailure = new AtomicReference<SQLException>();
        try {
            await().atMost(patience)
                    .during(lasting)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(25))
                    .until(() -> {
                        try {
                            return condition.call();
                        } catch (SQLException notYet) {
                            lastFailure.set(notYet);
                            return false;
                        }
                    });
        } catch (ConditionTimeoutException timeout) {
            throw failure("waited " + patience.toSeconds() + " s in vain until " + what, lastFailure.get());
        }
    }

    private AssertionError failure(String what, Throwable cause) {
        return new AssertionError(what + "\n" + describe(), cause);
    }

    /** Every link's status, and the end of every log. */
    public String describe() {
        return sites.stream().map(MeshSite::describe).collect(joining("\n"));
    }

    @Override
    public void close() {
        if (!allShared().contains(this)) {
            finish();
        }
    }

    static long nextMarker() {
        return SERIAL.incrementAndGet();
    }

    void add(MeshSite site) {
        sites.add(site);
    }

    void setPatience(Duration limit) {
        patience = limit;
    }

    static synchronized List<Mesh> allShared() {
        return List.copyOf(SHARED.values());
    }

    /** Checks the shared meshes' logs, and gives up one that the next test could not use. */
    static synchronized void afterTest() {
        for (Mesh mesh : allShared()) {
            if (mesh.sites.stream().allMatch(MeshSite::isAsItBegan)) {
                mesh.sites.forEach(site -> site.proxy().checkLog());
            } else {
                System.out.println("WARNING: a test left a shared mesh unusable.\n" + mesh.describe());
                SHARED.values().remove(mesh);
                mesh.finish();
            }
        }
    }

    void finish() {
        try {
            assertAll(sites.stream().map(site -> site.proxy()::finish));
        } finally {
            owned.forEach(Database::close);
        }
    }

    void discard() {
        sites.forEach(site -> site.proxy().discard());
        owned.forEach(Database::close);
    }
}
