package io.bdrproxy.it.harness;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** One site of a {@link Mesh}. A link is named by its source, at the site into which it leads. */
public final class MeshSite {
    private static final int LOG_LINES = 40;

    private final Mesh mesh;
    private final String name;
    private final ProxyConfiguration configuration;
    private final List<String> sources;
    private final Proxy proxy;

    MeshSite(Mesh mesh, String name, ProxyConfiguration configuration, List<String> sources) {
        this.mesh = mesh;
        this.name = name;
        this.configuration = configuration;
        this.sources = sources;
        this.proxy = configuration.launch();
    }

    public String name() {
        return name;
    }

    public Database database() {
        return configuration.database();
    }

    /** The process: its log, its endpoints, and {@link Proxy#kill} and {@link Proxy#restart}. */
    public Proxy proxy() {
        return proxy;
    }

    /** A change counts from the next restart. */
    public ProxyConfiguration configuration() {
        return configuration;
    }

    /** Another process with the same settings, on ports of its own, for the caller to start and close. */
    public ProxyConfiguration secondCopy() {
        return configuration.copy();
    }

    /** Root, through the proxy. */
    public Login root() {
        return proxy.root();
    }

    /** Root in a schema, through the proxy. */
    public Login in(String schema) {
        return root().in(schema);
    }

    /** Root, round the proxy. */
    public Login direct() {
        return database().root();
    }

    /** The server's GTIDs. */
    public String logged() throws SQLException {
        return direct().value(
                        database().kind() == ServerKind.MARIADB
                                ? "SELECT @@gtid_binlog_pos"
                                : "SELECT @@gtid_executed");
    }

    public List<ShownLink> links() throws SQLException {
        return root().rows("ADMIN SHOW BDR LINKS").stream().map(ShownLink::of).toList();
    }

    public ShownLink link(String source) throws SQLException {
        return find(source).orElseThrow(() -> new AssertionError("no link from " + source + "\n" + describe()));
    }

    private Optional<ShownLink> find(String source) throws SQLException {
        return links().stream().filter(link -> link.source().equals(source)).findFirst();
    }

    /** Those in one schema, newest first. */
    public List<ShownConflict> conflicts(String schema) throws SQLException {
        return root().rows("ADMIN SHOW BDR CONFLICTS").stream()
                .map(ShownConflict::of)
                .filter(conflict -> conflict.table().startsWith(schema + "."))
                .toList();
    }

    /** Waits until the link is stopped with an error that holds the text, which may then stand in the log too. */
    public ShownLink awaitStopped(String source, String text) {
        proxy.expectError(text);
        return awaitLink(
                source,
                "has stopped, saying '" + text + "'",
                link -> link.state().equals("stopped") && link.error().contains(text));
    }

    public ShownLink awaitState(String source, String state) {
        return awaitLink(source, "is " + state, link -> link.state().equals(state));
    }

    public ShownLink awaitLink(String source, String what, Predicate<ShownLink> condition) {
        var seen = new AtomicReference<ShownLink>();
        mesh.awaitUntil("the link from " + source + " to " + name + " " + what, () -> {
            find(source).filter(condition).ifPresent(seen::set);
            return seen.get() != null;
        });
        return seen.get();
    }

    /** {@link Mesh#awaitCaughtUp} for one link alone. */
    public void awaitCaughtUp(String source) throws SQLException {
        long marker = Mesh.nextMarker();
        mesh.site(source).mark(marker);
        awaitMarker(source, marker);
    }

    /** Waits until {@code /readyz} answers 200. */
    public void awaitReady() {
        mesh.awaitUntil(name + " is ready", () -> proxy.answers("/readyz"));
    }

    @Override
    public String toString() {
        return name;
    }

    List<String> sources() {
        return sources;
    }

    /** GTIDs cannot tell that a link has caught up, since its position need not pass a mere checkpoint. */
    void mark(long marker) throws SQLException {
        direct().execute("INSERT INTO " + Mesh.MARKERS + ".marker VALUES ('" + name + "', " + marker + ")");
    }

    void awaitMarker(String source, long marker) {
        String query = "SELECT 1 FROM " + Mesh.MARKERS + ".marker WHERE site = '" + source + "' AND serial = " + marker;
        mesh.awaitUntil(
                name + " has caught up with " + source,
                () -> !direct().rows(query).isEmpty());
    }

    String usualRole() {
        return name.equals(Mesh.NAMES.getFirst()) ? "primary" : "secondary";
    }

    boolean isAsItBegan() {
        String sound = """
                SELECT COUNT(*) FROM _bdr.link JOIN _bdr.site ON site = name WHERE name = '%s' AND role = '%s'
                  AND position IS NOT NULL AND NOT paused AND state <> 'stopped'""".formatted(name, usualRole());
        try {
            return proxy.process().isAlive() && Integer.parseInt(direct().value(sound)) == sources.size();
        } catch (SQLException broken) {
            return false;
        }
    }

    String describe() {
        String status;
        try {
            status = links().stream().map(link -> "  " + link + "\n").collect(joining());
        } catch (SQLException failure) {
            status = "  its links cannot be shown: " + failure.getMessage() + "\n";
        }
        List<String> log = proxy.log().lines().toList();
        return name + ", on " + database() + ":\n" + status
                + String.join("\n", log.subList(Math.max(0, log.size() - LOG_LINES), log.size()))
                        .indent(2);
    }
}
